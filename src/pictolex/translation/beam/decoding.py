"""From one sentence's options and a set of weights to its best translations."""

import heapq
from typing import NamedTuple

import numpy as np

from pictolex.config.chunks import SearchSettings
from pictolex.storage.kernels import kernel
from pictolex.translation.beam import bits
from pictolex.translation.beam.options import (
    NOWHERE,
    PAD,
    SEARCH_FEATURES,
    Options,
    OrderModel,
    best_of_each,
)
from pictolex.translation.beam.search import Problem, make_room, search
from pictolex.translation.language_model.model import LanguageModel

# In the estimate for uncovered words: the log-probability of a jump, and what the language model
# adds to an option's once it has a context.
TYPICAL_JUMP, CONTEXT_GAIN = -1.0, 1.5


class Derivations(NamedTuple):
    options: Options  # those of one derivation after another, in the output's order
    starts: np.ndarray
    features: np.ndarray


def decode(
    options: Options,
    order: OrderModel,
    language_model: LanguageModel,
    weights: np.ndarray,
    settings: SearchSettings,
    count: int,
) -> Derivations:
    """The best derivation of each of up to `count` distinct translations, best first."""
    problem = _pose(options, order, language_model, weights, settings.options)
    room = make_room(len(order.classes), settings.size)
    last, nodes, arcs = search(problem, settings.threshold, room), room.nodes, room.arcs
    paths = np.full((count, len(order.classes)), -1)
    paths = paths[: _best_paths(nodes, arcs, last, problem.options.words, paths)]
    taken = arcs[paths[paths >= 0]]
    chosen = problem.options.select(taken["option"])
    spurious = chosen.entry == NOWHERE
    searched = [taken["language_model"], taken["order"] * ~spurious, taken["order"] * spurious]
    steps = (paths >= 0).sum(axis=1)
    starts = np.cumsum(steps) - steps
    features = np.add.reduceat(np.column_stack([*searched, chosen.features]), starts)
    return Derivations(chosen, starts, features)


def _pose(
    options: Options,
    order: OrderModel,
    language_model: LanguageModel,
    weights: np.ndarray,
    limit: int,
) -> Problem:
    scores = options.features @ weights[len(SEARCH_FEATURES) :]
    estimates = scores + weights[0] * options.fluency
    covers, kinds = np.unique(options.covers, return_inverse=True)
    words = np.bitwise_count(options.covers).astype(np.int64)
    groups = (words * len(covers) + kinds) * (bits.MAX_WORDS + 1) + options.entry + 1
    kept = best_of_each(groups, estimates, limit)
    options, estimates = options.select(kept), estimates[kept]
    starts = np.flatnonzero(np.diff(groups[kept], prepend=-1))
    placing = np.where(
        options.entry[starts] == NOWHERE,
        min(weights[2] * order.spurious_steps[:1].sum(), 0),
        weights[1] * TYPICAL_JUMP + weights[0] * CONTEXT_GAIN,
    )
    rest = np.full((len(order.classes) + 1,) * 3, -np.inf)
    _estimate_rest(options.covers[starts], estimates[starts] + placing, order.in_chunks, rest)
    return Problem(
        options,
        order,
        starts,
        np.searchsorted(words[kept][starts], np.arange(words.max() + 2)),
        scores[kept],
        estimates,
        rest,
        weights,
        language_model.table,
        language_model.start,
        len(language_model.words) - 1,
    )


@kernel
def _estimate_rest(
    covers: np.ndarray, estimates: np.ndarray, in_chunks: bool, rest: np.ndarray
) -> None:
    """Where the number of chunks is open (in Model 4, or at the end), all numbers get the best."""
    length = len(rest) - 1
    for start in range(length + 1):
        rest[start, start, 0] = 0.0
    for group in range(len(covers)):
        start, stop = bits.first_run(covers[group])
        if covers[group] == bits.span(start, stop):
            rest[start, stop, 1] = max(rest[start, stop, 1], estimates[group])
    for start in range(length, -1, -1):
        for cut in range(start + 1, length):
            if rest[start, cut, 1] > -np.inf:
                for stop in range(cut + 1, length + 1):
                    for chunks in range(1, stop - cut + 1):
                        joined = rest[start, cut, 1] + rest[cut, stop, chunks]
                        rest[start, stop, chunks + 1] = max(rest[start, stop, chunks + 1], joined)
    for start in range(length + 1):
        for stop in range(length if in_chunks else start, length + 1):
            best = -np.inf
            for estimate in rest[start, stop]:
                best = max(best, estimate)
            for chunks in range(length + 1):
                rest[start, stop, chunks] = best


@kernel
def _best_paths(
    nodes: np.ndarray, arcs: np.ndarray, last: int, words: np.ndarray, paths: np.ndarray
) -> int:
    """Fill rows of `paths` with arcs, by A* from the end. Returns how many rows it filled.

    A node is left once for each distinct output after it, so no two paths read the same.
    """
    steps, found = [(last, last)], 0  # an arc and the step after it; step 0 is the end
    queue = [(-nodes[last].score, last, 0, 0)]
    seen = {0}
    while queue and found < len(paths):
        cost, node, step, output = heapq.heappop(queue)
        visit = bits.mix(output, node)
        if visit in seen:
            continue
        seen.add(visit)
        if node == 0:
            column = 0
            while step:
                paths[found, column], step = steps[step]
                column += 1
            found += 1
            continue
        at = nodes[node].arc
        while at >= 0:
            arc, longer = arcs[at], output
            for k in range(words.shape[1] - 1, -1, -1):
                if words[arc.option, k] != PAD:
                    longer = bits.mix(longer, np.int64(words[arc.option, k]))
            loss = nodes[node].score - (nodes[arc.parent].score + arc.score)
            heapq.heappush(queue, (cost + loss, arc.parent, len(steps), longer))
            steps.append((at, step))
            at = arc.sibling
    return found
