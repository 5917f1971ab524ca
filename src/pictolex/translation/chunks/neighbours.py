"""The Viterbi chunking and its neighbours, which stand in for all chunkings (Appendix A).

A chunking is a row of packed chunk pairs in e's order, closed by a 0. To the paper's operators
(move a boundary, swap two chunks, move a head) this adds splitting and merging, so that the
number of chunks is searched too.
"""

import math
from typing import NamedTuple

import numpy as np

from pictolex.alignment.threads import COUNT_UNIT
from pictolex.storage.kernels import kernel, lean_kernel
from pictolex.translation.beam import bits
from pictolex.translation.chunks.chart import Chart, score, with_heads
from pictolex.translation.chunks.inside import Pair, add_counts, jump_factor, pack, unpack
from pictolex.translation.chunks.tables import Tables

CAPACITY = 4096
# Chunkings this much less likely than `reach` allows, in nats, add too little to be kept.
MARGIN = 10.0
NEGLIGIBLE = 1e-9
MEMBER = np.dtype([("key", np.int64), ("score", np.float64), ("explored", np.bool_)], align=True)


class Pool(NamedTuple):
    """Distinct chunkings. The row after the last one is where the next is drafted."""

    reach: float  # the neighbours of every chunking within this many nats of the best are taken
    chunkings: np.ndarray
    members: np.ndarray
    state: np.ndarray  # the number of members, and the best one
    jumps: np.ndarray  # room for one chunking's reorder parameters


def new_pool(reach: float) -> Pool:
    return Pool(
        reach,
        np.empty((CAPACITY + 1, bits.MAX_WORDS + 2), np.int64),
        np.empty(CAPACITY, MEMBER),
        np.zeros(2, np.int64),
        np.empty(bits.MAX_WORDS, np.int64),
    )


@lean_kernel
def _list_jumps(tables: Tables, pair: Pair, pool: Pool, row: int) -> int:
    """Write each chunk's reorder parameter to `pool.jumps`, and return how many there are."""
    chunks = starts = 0
    while pool.chunkings[row, chunks]:
        starts |= 1 << unpack(pool.chunkings[row, chunks])[3]
        chunks += 1
    previous, previous_place = np.int64(0), -1
    for k in range(chunks):
        chunk = pool.chunkings[row, k]
        place = bits.count(starts & ((1 << unpack(chunk)[3]) - 1))
        pool.jumps[k] = jump_factor(tables, pair, previous, chunk, place - previous_place)
        previous, previous_place = chunk, place
    return chunks


@lean_kernel
def admit(tables: Tables, pair: Pair, chart: Chart, pool: Pool) -> None:
    """Keep the drafted chunking, unless it is known already or too unlikely."""
    draft = pool.state[0]
    best = pool.members[pool.state[1]].score if draft else -np.inf
    total, order, key = 0.0, 1.0, np.int64(0)
    for k in range(_list_jumps(tables, pair, pool, draft)):
        chunk = pool.chunkings[draft, k]
        total += score(tables, pair, chart, chunk)
        order *= tables.probabilities[pool.jumps[k]]
        if order < 1e-200:
            total, order = total + math.log(order), 1.0
        key = bits.mix(key, chunk)
    total += math.log(order)
    if total < best - pool.reach - MARGIN or draft == CAPACITY:
        return
    for other in range(draft):
        if pool.members[other].key == key:
            return
    member = pool.members[draft]
    member.key, member.score, member.explored = key, total, False
    pool.state[0] += 1
    if total > best:
        pool.state[1] = draft


@lean_kernel
def _list_moves(
    tables: Tables, pair: Pair, chart: Chart, chunking: np.ndarray, k: int, moves: np.ndarray
) -> int:
    """Each row of `moves` replaces chunk `k` and another by two new ones. 0 is none, -1 illegal."""
    i, i_stop, i_head, j, j_stop, j_head = unpack(chunking[k])
    n = 0

    def add(other: int, first: int, second: int) -> None:
        nonlocal n
        moves[n, 0], moves[n, 1], moves[n, 2] = other, first, second
        n += 1

    def headed(a: int, a_stop: int, b: int, b_stop: int) -> int:
        return with_heads(tables, pair, chart, a, a_stop, b, b_stop)

    for cut in range(i, i_stop):
        add(k, pack(i, i_stop, cut, j, j_stop, j_head), 0)
    for cut in range(j, j_stop):
        add(k, pack(i, i_stop, i_head, j, j_stop, cut), 0)
    for e_cut in range(i + 1, i_stop):
        for cut in range(j + 1, j_stop):
            add(k, headed(i, e_cut, j, cut), headed(e_cut, i_stop, cut, j_stop))
            add(k, headed(i, e_cut, cut, j_stop), headed(e_cut, i_stop, j, cut))
    other = 0
    while chunking[other]:
        a, a_stop, _, b, b_stop, _ = unpack(chunking[other])
        if other > k:
            add(other, headed(i, i_stop, b, b_stop), headed(a, a_stop, j, j_stop))
        if a == i_stop:
            for cut in range(i + 1, a_stop):
                add(other, headed(i, cut, j, j_stop), headed(cut, a_stop, b, b_stop))
            if b == j_stop or b_stop == j:
                add(other, headed(i, a_stop, min(j, b), max(j_stop, b_stop)), 0)
        if b == j_stop:
            for cut in range(j + 1, b_stop):
                add(other, headed(i, i_stop, j, cut), headed(a, a_stop, cut, b_stop))
        other += 1
    return n


@lean_kernel
def _draft(pool: Pool, row: int, k: int, other: int, first: int, second: int) -> None:
    draft, old, new = pool.state[0], 0, 0
    while pool.chunkings[row, old]:
        chunk = first if old == k else second if old == other else pool.chunkings[row, old]
        pool.chunkings[draft, new] = chunk
        new += chunk != 0
        if old == k == other and second:
            pool.chunkings[draft, new] = second
            new += 1
        old += 1
    pool.chunkings[draft, new] = 0


@lean_kernel
def climb(tables: Tables, pair: Pair, chart: Chart, pool: Pool, moves: np.ndarray) -> None:
    """Admit the neighbours of the best chunking, and of all in reach of it, until none is new."""
    while True:
        row, bar = -1, pool.members[pool.state[1]].score - pool.reach
        for other in range(pool.state[0]):
            if not pool.members[other].explored and pool.members[other].score >= bar:
                row, bar = other, pool.members[other].score
        if row < 0:
            return
        pool.members[row].explored = True
        k = np.int64(0)
        while pool.chunkings[row, k]:
            for move in range(_list_moves(tables, pair, chart, pool.chunkings[row], k, moves)):
                other, first, second = moves[move, 0], moves[move, 1], moves[move, 2]
                if first > 0 and second >= 0 and first != pool.chunkings[row, k]:
                    _draft(pool, row, k, other, first, second)
                    admit(tables, pair, chart, pool)
            k += 1


@kernel
def expect(tables: Tables, pair: Pair, pool: Pool, counts: np.ndarray) -> float:
    """Add the expected counts over the pool, and return its log-likelihood."""
    best, total = pool.members[pool.state[1]].score, 0.0
    for row in range(pool.state[0]):
        total += math.exp(pool.members[row].score - best)
    # Neighbours share most chunks, so each one's word alignments are counted once, at the end.
    room = pool.state[0] * len(pair.e)
    chunks, posteriors, known = np.empty(room, np.int64), np.empty(room), 0
    for row in range(pool.state[0]):
        posterior = math.exp(pool.members[row].score - best) / total
        if posterior < NEGLIGIBLE:
            continue
        for k in range(_list_jumps(tables, pair, pool, row)):
            counts[pool.jumps[k]] += int(posterior * COUNT_UNIT)
            at = 0
            while at < known and chunks[at] != pool.chunkings[row, k]:
                at += 1
            if at == known:
                chunks[at], posteriors[at] = pool.chunkings[row, k], 0.0
                known += 1
            posteriors[at] += posterior
    for at in range(known):
        add_counts(tables, pair, chunks[at], posteriors[at], counts)
    return float(best + math.log(total))
