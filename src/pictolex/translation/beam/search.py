"""The second stage: output from left to right, covering the input in any order (section 3.4).

Partial translations that cover equally many words share a beam. It is filled best first, by score
plus an estimate for the uncovered words, and pruned by size and by threshold.

The chunk model's jumps count chunks, of which those in an uncovered stretch are not cut yet. So a
jump *chooses* its chunk's place among the input's chunks. The k-th run of free places then says
into how many chunks the k-th run of free words must be cut, and the model's score is exact.
"""

import math
from typing import NamedTuple

import numpy as np

from pictolex.storage.kernels import lean_kernel
from pictolex.translation.beam import bits
from pictolex.translation.beam.options import NOWHERE, PAD, Options, OrderModel
from pictolex.translation.language_model.model import END, advance
from pictolex.translation.phrases.heap import ENTRY, drop_top, push, replace_top

# The extensions tried for each partial translation that a beam keeps.
TRIES = 16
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
        ("outlook", np.float64),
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

# An arc that waits to be tried.
STEP = np.dtype([("parent", np.int64), ("option", np.int64), ("place", np.int64), ("rest", float)])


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
    context: int
    unknown: int


class Room(NamedTuple):
    nodes: np.ndarray
    arcs: np.ndarray
    beams: np.ndarray  # by words covered: nodes, best first, and then -1
    known: np.ndarray  # a hash table of the nodes of one beam
    steps: np.ndarray
    heap: np.ndarray  # of steps, or of nodes


def make_room(length: int, size: int) -> Room:
    tries = TRIES * size
    return Room(
        np.empty(tries * length + 2, NODE),
        np.empty(tries * length, ARC),
        np.full((length + 1, size), -1),
        np.empty(1 << (2 * tries).bit_length(), np.int32),
        np.empty(tries, STEP),
        np.empty(tries, ENTRY),
    )


@lean_kernel
def search(problem: Problem, threshold: float, room: Room) -> int:
    """Build the lattice and return its last node. The first is node 0."""
    nodes, arcs, beams, known, steps, heap = room
    length, options = len(problem.order.classes), problem.options
    root = nodes[0]
    root.free = (1 << length) - 1
    root.places = root.free * problem.order.in_chunks
    root.exit, root.exit_class, root.context = -1, len(problem.order.jumps) - 1, problem.context
    root.score, root.rest = 0.0, problem.rest[0, length, 0]
    root.outlook = _outlook(problem, root, -np.inf)
    beams[0, 0], node_count, arc_count = 0, np.int64(1), 0
    for covered in range(1, length + 1):
        queued = _queue_steps(problem, covered, threshold, room)
        for slot in range(len(known)):
            known[slot] = 0
        first_node, best = node_count, -np.inf
        for _ in range(len(steps)):
            if not queued or heap[0].priority < best - threshold:
                break
            step, arc, new = steps[heap[0].item], arcs[arc_count], nodes[node_count]
            arc.parent, arc.option, new.rest = step.parent, step.option, step.rest
            _extend(problem, nodes[step.parent], step.place, arc, new)
            best = max(best, new.score + new.rest + new.outlook)
            at = _recombine(nodes, known, node_count)
            node_count += at == node_count
            nodes[at].score = max(nodes[at].score, new.score)
            arc.sibling, nodes[at].arc = nodes[at].arc, arc_count
            arc_count += 1
            step.option += 1
            if step.option < len(options.covers) and _same_group(options, arc.option, step.option):
                loss = problem.estimates[arc.option] - problem.estimates[step.option]
                replace_top(heap, queued, heap[0].priority - loss, np.int64(heap[0].item))
            else:
                queued = drop_top(heap, queued)
        queued = np.int64(0)
        for at in range(first_node, node_count):
            total = nodes[at].score + nodes[at].rest + nodes[at].outlook
            if total >= best - threshold:
                queued = push(heap, queued, total, at)
        for rank in range(min(queued, beams.shape[1])):
            beams[covered, rank] = heap[0].item
            queued = drop_top(heap, queued)
    return int(node_count - 1)


@lean_kernel
def _same_group(options: Options, one: int, other: int) -> bool:
    same_words = options.covers[one] == options.covers[other]
    return bool(same_words and options.entry[one] == options.entry[other])


@lean_kernel
def _jump(order: OrderModel, old: np.record, entry: int, place: int) -> float:
    reach = order.jumps.shape[2] // 2
    distance = min(max(place - old.exit, -reach), reach)
    return float(order.jumps[old.exit_class, order.classes[entry], reach + distance])


@lean_kernel
def _queue_steps(problem: Problem, covered: int, threshold: float, room: Room) -> int:
    """Heap up the most promising steps into a beam: each a group's best option, at some place."""
    order, weights, heap = problem.order, problem.weights, room.heap
    queued, bar = np.int64(0), -np.inf
    for rank in range(room.beams.shape[1]):
        for words in range(1, min(covered, len(problem.sizes) - 2) + 1):
            parent = room.beams[covered - words, rank]
            if parent < 0:
                continue
            old = room.nodes[parent]
            for group in range(problem.sizes[words], problem.sizes[words + 1]):
                option = problem.groups[group]
                cover, entry = problem.options.covers[option], problem.options.entry[option]
                if cover & ~old.free or (entry == NOWHERE and not _may_be_null(order, old, cover)):
                    continue
                gap = _gap(old, cover) if order.in_chunks else (0, 0, 0, 0, entry, entry + 1)
                gap_start, start, stop, gap_stop, first, past = gap
                for place in range(first, min(first + start - gap_start + 1, past)):
                    if order.in_chunks:
                        rest = old.rest - problem.rest[gap_start, gap_stop, past - first]
                        rest += problem.rest[gap_start, start, place - first]
                        rest += problem.rest[stop, gap_stop, past - place - 1]
                    else:
                        rest = _rest_of_words(problem.rest, old.free ^ cover)
                    total = old.score + old.outlook + problem.estimates[option] + rest
                    if entry == NOWHERE:
                        total += min(weights[2] * order.spurious_steps[old.places], 0.0)
                    else:
                        total += weights[1] * _jump(order, old, entry, place)
                    if total <= bar:
                        continue
                    # For now the worst step is on top, to be replaced once there is no more room.
                    if queued < len(heap):
                        at, queued = queued, push(heap, queued, -total, queued)
                    else:
                        at = np.int64(heap[0].item)
                        replace_top(heap, queued, -total, at)
                    step = room.steps[at]
                    step.parent, step.option, step.place, step.rest = parent, option, place, rest
                    bar = max(bar, total - threshold)
                    if queued == len(heap):
                        bar = max(bar, -heap[0].priority)
    for size in range(queued):
        push(heap, size, -np.float64(heap[size].priority), np.int64(heap[size].item))
    return int(queued)


@lean_kernel
def _may_be_null(order: OrderModel, old: np.record, cover: int) -> bool:
    """A NULL word costs the same whenever it is covered, so only the first free word is tried."""
    return not old.free & (cover - 1) and old.places < len(order.spurious_steps)


@lean_kernel
def _gap(old: np.record, cover: int) -> tuple[int, int, int, int, int, int]:
    """The run of free words around a chunk, the chunk within it, and the run's free places."""
    start, stop = bits.first_run(cover)
    free, places = old.free, old.places
    while True:
        gap_start, gap_stop = bits.first_run(free)
        first, past = bits.first_run(places)
        if gap_stop >= stop:
            return gap_start, start, stop, gap_stop, first, past
        free ^= bits.span(gap_start, gap_stop)
        places ^= bits.span(first, past)


@lean_kernel
def _rest_of_words(table: np.ndarray, free: int) -> float:
    rest = 0.0
    while free:
        start, stop = bits.first_run(free)
        rest += table[start, stop, 0]
        free ^= bits.span(start, stop)
    return rest


@lean_kernel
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
    ending = advance(problem.language_model, new.context, np.int64(END))[0]
    new.outlook = _outlook(problem, new, ending) if new.free else 0.0
    if not new.free:
        arc.language_model += ending
        new.places = new.exit = new.exit_class = new.context = 0
    arc.score = problem.scores[option] + weight * arc.order
    arc.score += problem.weights[0] * arc.language_model
    new.score = old.score + arc.score


@lean_kernel
def _outlook(problem: Problem, node: np.record, ending: float) -> float:
    """What a node's state promises. Going on after a full stop is dear; the first NULLs gain."""
    outlook = problem.weights[0] * math.log(1 + 1e-6 - math.exp(ending))
    for spurious in range(node.places, len(problem.order.spurious_steps)):
        outlook += max(problem.weights[2] * problem.order.spurious_steps[spurious], 0.0)
    return float(outlook)


@lean_kernel
def _recombine(nodes: np.ndarray, known: np.ndarray, new: int) -> int:
    """The node in the hash table `known` that has the state of `new`, or else `new`, now in it."""

    def state(at: int) -> tuple[int, int, int, int, int]:
        node = nodes[at]
        return node.free, node.places, node.exit, node.exit_class, node.context

    key = np.int64(0)
    for part in state(new):
        key = bits.mix(key, part)
    slot = key >> 32 & (len(known) - 1)
    while known[slot] and state(known[slot]) != state(new):
        slot = (slot + 1) & (len(known) - 1)
    known[slot] = known[slot] or new
    return int(known[slot])
