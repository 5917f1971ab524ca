"""The second stage: output from left to right, covering the input in any order (section 3.4).

Partial translations that cover equally many words share a beam. It is filled best first, by score
plus an estimate for the uncovered words, and pruned by size and by threshold.

The chunk model's jumps count chunks, of which those in an uncovered stretch are not cut yet. So a
jump *chooses* its chunk's place among the input's chunks. The k-th run of free places then says
into how many chunks the k-th run of free words must be cut, and the model's score is exact.
"""

import heapq
from typing import NamedTuple

import numpy as np
from numba import njit

from pictolex.translation.beam import bits
from pictolex.translation.beam.options import NOWHERE, PAD, Options, OrderModel
from pictolex.translation.language_model.model import END, advance

# The extensions tried for each partial translation that a beam keeps.
TRIES = 8
# A partial translation, or several that no continuation can tell apart.
NODE = np.dtype(
    [
        ("free", np.int64),  # the uncovered words
        ("places", np.int64),  # the free places among the chunks; in Model 4, the NULL words so far
        ("exit", np.int64),
        ("exit_class", np.int64),
        ("context", np.int64),
        ("score", np.float64),
        ("rest", np.float64),
        ("arc", np.int64),  # the last arc that leads here
    ]
)
ARC = np.dtype(
    [
        ("parent", np.int64),
        ("option", np.int64),
        ("sibling", np.int64),  # the arc before, to the same node
        ("language_model", np.float64),
        ("order", np.float64),  # for a NULL word, its step
        ("score", np.float64),
    ]
)


class Problem(NamedTuple):
    """One sentence under one set of weights."""

    options: Options  # by words covered, then by group (same cover and entry), then best first
    order: OrderModel
    groups: np.ndarray  # where each group starts
    sizes: np.ndarray  # the first group that covers so many words
    scores: np.ndarray  # each option's own score
    estimates: np.ndarray  # the same, with its fluency
    rest: np.ndarray  # the best estimate for the words [start, stop) in so many chunks
    weights: np.ndarray
    language_model: np.ndarray
    first_context: int
    unknown: int


@njit(cache=True, nogil=True)
def search(
    problem: Problem, size: int, threshold: float, nodes: np.ndarray, arcs: np.ndarray
) -> int:
    """Build the lattice and return its last node. The first is node 0."""
    length, options = len(problem.order.classes), problem.options
    root = nodes[0]
    root.free, root.places = bits.span(0, length), bits.span(0, length) * problem.order.in_chunks
    root.exit, root.exit_class = -1, len(problem.order.jumps) - 1
    root.context, root.score, root.rest = problem.first_context, 0.0, problem.rest[0, length, 0]
    beams, beam_sizes = np.zeros((length + 1, size), np.int64), np.zeros(length + 1, np.int64)
    beam_sizes[0], node_count, arc_count = 1, 1, 0
    for covered in range(1, length + 1):
        queue = [(0.0, np.int64(0), np.int64(0), np.int64(0), 0.0) for _ in range(0)]
        best = -np.inf
        for words in range(1, min(covered, len(problem.sizes) - 2) + 1):
            for parent in beams[covered - words, : beam_sizes[covered - words]]:
                best = _enqueue(problem, nodes, parent, words, best, threshold, queue)
        heapq.heapify(queue)
        first_node, known = node_count, np.zeros(2 * TRIES * size + 1, np.int64)
        best = -np.inf
        for _ in range(TRIES * size):
            if not queue or -queue[0][0] < best - threshold:
                break
            cost, parent, option, place, rest = heapq.heappop(queue)
            after = option + 1
            if after < len(options.covers) and _same_group(options, option, after):
                cost += problem.estimates[option] - problem.estimates[after]
                heapq.heappush(queue, (cost, parent, after, place, rest))
            arc, new = arcs[arc_count], nodes[node_count]
            arc.parent, arc.option, new.rest = parent, option, rest
            _extend(problem, nodes[parent], place, arc, new)
            best = max(best, new.score + rest)
            at = _recombine(nodes, known, node_count)
            node_count += at == node_count
            nodes[at].score = max(nodes[at].score, new.score)
            arc.sibling, nodes[at].arc = nodes[at].arc, arc_count
            arc_count += 1
        queue.clear()
        for at in range(first_node, node_count):
            total = nodes[at].score + nodes[at].rest
            if total >= best - threshold:
                heapq.heappush(queue, (-total, at, at, at, 0.0))
        beam_sizes[covered] = min(size, len(queue))
        for rank in range(beam_sizes[covered]):
            beams[covered, rank] = heapq.heappop(queue)[1]
    return node_count - 1


@njit(cache=True, inline="always")
def _same_group(options: Options, one: int, other: int) -> bool:
    same_words = options.covers[one] == options.covers[other]
    return bool(same_words and options.entry[one] == options.entry[other])


@njit(cache=True, inline="always")
def _jump(order: OrderModel, old: np.record, entry: int, place: int) -> float:
    reach = order.jumps.shape[2] // 2
    distance = min(max(place - old.exit, -reach), reach)
    return float(order.jumps[old.exit_class, order.classes[entry], reach + distance])


@njit(cache=True)
def _enqueue(
    problem: Problem,
    nodes: np.ndarray,
    parent: int,
    words: int,
    best: float,
    threshold: float,
    queue: list[tuple[float, int, int, int, float]],
) -> float:
    """Queue the best option of each group of so many free words, at each possible place."""
    old, order, table, weights = nodes[parent], problem.order, problem.rest, problem.weights
    for group in range(problem.sizes[words], problem.sizes[words + 1]):
        option = problem.groups[group]
        cover, entry = problem.options.covers[option], problem.options.entry[option]
        if cover & ~old.free:
            continue
        # In Model 4 the place is the entry's position, and the loop over places runs once.
        first_place = last_place = entry
        start = stop = gap_start = gap_stop = place_stop = 0
        rest = 0.0
        if order.in_chunks:
            start, stop = bits.first_run(cover)
            free, places = old.free, old.places
            while gap_stop < stop:
                gap_start, gap_stop = bits.first_run(free)
                first_place, place_stop = bits.first_run(places)
                free ^= bits.span(gap_start, gap_stop)
                places ^= bits.span(first_place, place_stop)
            last_place = min(first_place + start - gap_start, place_stop - 1)
        else:
            free = old.free ^ cover
            # A NULL word costs the same whenever it is covered, so one moment will do.
            if entry == NOWHERE and (free & (cover - 1) or old.places == len(order.spurious_steps)):
                continue
            while free:
                gap_start, gap_stop = bits.first_run(free)
                rest += table[gap_start, gap_stop, 0]
                free ^= bits.span(gap_start, gap_stop)
        for place in range(first_place, last_place + 1):
            if order.in_chunks:
                rest = old.rest - table[gap_start, gap_stop, place_stop - first_place]
                rest += table[gap_start, start, place - first_place]
                rest += table[stop, gap_stop, place_stop - place - 1]
            total = old.score + problem.estimates[option] + rest
            if entry == NOWHERE:
                total += weights[2] * order.spurious_steps[old.places]
            else:
                total += weights[1] * _jump(order, old, entry, place)
            if total > best - threshold:
                best = max(best, total)
                queue.append((-total, parent, option, place, rest))
    return best


@njit(cache=True, _nrt=False)
def _extend(problem: Problem, old: np.record, place: int, arc: np.record, new: np.record) -> None:
    options, order, option = problem.options, problem.order, arc.option
    new.free, new.context, new.arc = old.free ^ options.covers[option], old.context, -1
    if options.entry[option] == NOWHERE:
        arc.order, weight = order.spurious_steps[old.places], problem.weights[2]
        new.places, new.exit, new.exit_class = old.places + 1, old.exit, old.exit_class
    else:
        arc.order, weight = _jump(order, old, options.entry[option], place), problem.weights[1]
        new.places = old.places ^ (order.in_chunks << place)
        new.exit = place if order.in_chunks else options.exit[option]
        new.exit_class = options.exit_class[option]
    arc.language_model = 0.0
    for word in options.words[option]:
        if word != PAD:
            known = min(np.int64(word), problem.unknown)
            log_probability, new.context = advance(problem.language_model, new.context, known)
            arc.language_model += log_probability
    if not new.free:
        arc.language_model += advance(problem.language_model, new.context, np.int64(END))[0]
        new.places = new.exit = new.exit_class = new.context = 0
    arc.score = problem.scores[option] + weight * arc.order
    arc.score += problem.weights[0] * arc.language_model
    new.score = old.score + arc.score


@njit(cache=True, _nrt=False)
def _recombine(nodes: np.ndarray, known: np.ndarray, new: int) -> int:
    """The node in the hash table `known` that has the state of `new`, or else `new`, now in it."""

    def state(at: int) -> tuple[int, int, int, int, int]:
        node = nodes[at]
        return node.free, node.places, node.exit, node.exit_class, node.context

    key = np.int64(0)
    for part in state(new):
        key = bits.mix(key, part)
    slot = key % len(known)
    while known[slot] and state(known[slot]) != state(new):
        slot = (slot + 1) % len(known)
    known[slot] = known[slot] or new
    return int(known[slot])
