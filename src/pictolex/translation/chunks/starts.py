"""Chunkings to climb from, by a beam search that cuts e in order and covers f in any order."""

import math

import numpy as np

from pictolex.storage.kernels import kernel, lean_kernel
from pictolex.translation.beam import bits
from pictolex.translation.chunks.chart import Chart, score, with_heads
from pictolex.translation.chunks.inside import Pair, jump_factor, unpack
from pictolex.translation.chunks.neighbours import Pool, admit
from pictolex.translation.chunks.tables import Tables

BEAM = 16
# Roughly what an uncovered word of f will cost beyond its translation, in nats.
PLACING_COST = 1.5
PARTIAL = np.dtype(
    [("score", np.float64), ("free", np.int64), ("chunk", np.int64), ("parent", np.int64)]
)


@lean_kernel
def _can_finish(free: int, e_words: int, size: int) -> bool:
    """Whether the rest of e and the free words of f can be cut into equally many chunks."""
    most, fewest = bits.count(free), 0
    while free:
        start, stop = bits.first_run(free)
        fewest += (stop - start + size - 1) // size
        free ^= bits.span(start, stop)
    return fewest <= e_words <= most * size


@lean_kernel
def _keep(stack: np.ndarray, total: float, free: int, chunk: int, parent: int) -> None:
    """Insert into a stack that is sorted best first, in place of its equal or else of its worst."""
    at = 0
    while at < BEAM - 1 and not (stack[at].free == free and stack[at].chunk == chunk):
        at += 1
    if total > stack[at].score:
        while at and stack[at - 1].score < total:
            stack[at] = stack[at - 1]
            at -= 1
        new = stack[at]
        new.score, new.free, new.chunk, new.parent = total, free, chunk, parent


@kernel
def admit_starts(tables: Tables, pair: Pair, chart: Chart, pool: Pool, stacks: np.ndarray) -> None:
    """`stacks` is room for `BEAM` partial chunkings at each position of e."""
    e_length, f_length, size = len(pair.e), len(pair.f), tables.size
    # Scores are relative to this guess for the words covered, so that any two are comparable.
    guess = np.zeros(f_length + 1)
    for j in range(f_length):
        likelihood = tables.probabilities[tables.at.null + pair.f[j]]
        for i in range(e_length):
            likelihood += tables.probabilities[tables.at.lexicon + pair.slots[i, j]]
        guess[j + 1] = guess[j] + math.log(likelihood) - PLACING_COST
    for i in range(e_length + 1):
        for at in range(BEAM):
            stacks[i, at].score, stacks[i, at].chunk = -np.inf, 0
    stacks[0, 0].score, stacks[0, 0].free = 0.0, (1 << f_length) - 1
    for i in range(e_length):
        for i_stop in range(i + 1, min(i + size, e_length) + 1):
            for j in range(f_length):
                for j_stop in range(j + 1, min(j + size, f_length) + 1):
                    chunk = with_heads(tables, pair, chart, i, i_stop, j, j_stop)
                    gain = score(tables, pair, chart, chunk) - guess[j_stop] + guess[j]
                    _extend(tables, pair, stacks, chunk, gain)
    for last in range(BEAM):
        if stacks[e_length, last].chunk:
            _trace(stacks, e_length, last, pool.chunkings[pool.state[0]])
            admit(tables, pair, chart, pool)


@lean_kernel
def _extend(tables: Tables, pair: Pair, stacks: np.ndarray, chunk: int, gain: float) -> None:
    i, i_stop, _, j, j_stop, _ = unpack(chunk)
    words = bits.span(j, j_stop)
    for parent in range(BEAM):
        old = stacks[i, parent]
        if old.score + gain <= stacks[i_stop, BEAM - 1].score:
            return
        free = old.free ^ words
        if not free & words and _can_finish(free, len(pair.e) - i_stop, tables.size):
            # The chunks in between are not cut yet. Climbing corrects this guess of two words each.
            before, before_stop = unpack(old.chunk)[3:5]
            jump = (j - before_stop + 3) // 2 if j >= before_stop else -((before - j_stop + 3) // 2)
            order = tables.probabilities[jump_factor(tables, pair, old.chunk, chunk, jump)]
            _keep(stacks[i_stop], old.score + gain + math.log(order), free, chunk, parent)


@lean_kernel
def _trace(stacks: np.ndarray, i: int, at: int, chunking: np.ndarray) -> None:
    chunks = 0
    while i:
        chunking[chunks] = stacks[i, at].chunk
        i, at = unpack(stacks[i, at].chunk)[0], stacks[i, at].parent
        chunks += 1
    for k in range(chunks // 2):
        chunking[k], chunking[chunks - 1 - k] = chunking[chunks - 1 - k], chunking[k]
    chunking[chunks] = 0
