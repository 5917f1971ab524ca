"""Beam search with cube pruning (Huang and Chiang 2007), which leaves a lattice of translations.

There is a stack for each number of source words covered. It is filled by trying the most promising
extensions of earlier stacks' survivors; only those tried cost a language model query.
"""

from typing import NamedTuple

import numpy as np

from pictolex.storage.kernels import inlined_kernel, lean_kernel
from pictolex.translation.language_model.model import END, advance
from pictolex.translation.phrases.extraction import JUMP_LEFT, JUMP_RIGHT, MONOTONE, SWAP
from pictolex.translation.phrases.heap import ENTRY, drop_top, push, replace_top

LONGEST_SENTENCE = 62  # coverage is a bit mask
NONE = -1
ROOT = 0
HASH = 0x5851F42D4C957F2D


def _record(**fields: type) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


# One way to translate a source phrase. `estimate` adds language model scores with no context.
OPTION = _record(score=np.float32, estimate=np.float32, first=np.int32, stop=np.int32)
# A survivor and a source span, with the next of the span's options to try.
_EDGE = _record(
    previous=np.int32,
    option=np.int32,
    last_option=np.int32,
    start=np.int8,
    end=np.int8,
    orientation=np.int8,
    score=np.float32,
    future=np.float32,  # the estimate for the words still to cover
    outlook=np.float32,  # that, with the jump back to the first of them
)
NODE = _record(
    covered=np.int64,
    score=np.float32,
    future=np.float32,
    outlook=np.float32,
    word_state=np.int32,
    class_state=np.int32,
    option=np.int32,
    previous=np.int32,
    rival=np.int32,  # a worse way to the same state
    start=np.int8,
    end=np.int8,
    orientation=np.int8,
)


class Space(NamedTuple):
    """What the search reads. Every score is already weighted."""

    groups: np.ndarray  # source position × length less one: the group of options, or NONE
    starts: np.ndarray  # group `g` has `options[starts[g] : starts[g + 1]]`, best estimate first
    options: np.ndarray
    orientations: np.ndarray  # option × (its own, the next phrase's) × orientation
    words: np.ndarray  # the options' target words, as the language models know them
    classes: np.ndarray
    word_model: np.ndarray
    class_model: np.ndarray
    word_start: int
    class_start: int
    word_weight: float
    class_weight: float
    jump_weight: float
    window: int  # how far past the first untranslated word a phrase may end, unless it starts there
    beam: int
    tries: int


class Lattice(NamedTuple):
    """The nodes of one sentence's search, and its scratch space."""

    nodes: np.ndarray
    futures: np.ndarray
    edges: np.ndarray  # a ring of the stacks that are being fed
    queues: np.ndarray
    sizes: np.ndarray
    states: np.ndarray  # a hash table of one stack's nodes
    ranking: np.ndarray


def empty_lattice(space: Space, length: int) -> Lattice:
    """Room for any sentence of up to `length` words."""
    longest = space.groups.shape[1]
    ring = longest, space.beam * longest * min(space.window + 1, length)
    return Lattice(
        np.empty(1 + length * space.tries, NODE),
        np.zeros((length + 1, length + 1), np.float32),
        np.empty(ring, _EDGE),
        np.empty(ring, ENTRY),
        np.zeros(longest, np.int64),
        np.empty(2 << space.tries.bit_length(), np.int32),
        np.empty(space.tries, ENTRY),
    )


@lean_kernel
def search(space: Space, lattice: Lattice, offset: int, length: int) -> int:
    """Search the sentence at `offset`. Returns the best last node; the others are its rivals."""
    nodes, ranking = lattice.nodes, lattice.ranking
    _estimate_futures(space, lattice.futures, offset, length)
    root = nodes[ROOT]
    root.covered, root.start, root.end, root.option, root.rival = 0, 0, 0, NONE, NONE
    root.word_state, root.class_state = space.word_start, space.class_start
    root.score, root.future = 0, lattice.futures[0, length]
    ranking[0].item, ranked = ROOT, 1
    for stack in range(length):
        for _ in range(min(space.beam, ranked)):
            _offer_extensions(space, lattice, offset, length, stack, ranking[0].item)
            ranked = drop_top(ranking, ranked)
        ranked = _fill_stack(space, lattice, length, stack + 1)
    return ranking[0].item


@lean_kernel
def _estimate_futures(space: Space, futures: np.ndarray, offset: int, length: int) -> None:
    """The best estimate for each span, by any split into phrases."""
    for end in range(1, length + 1):
        for start in range(end - 1, -1, -1):
            best = -np.inf
            for size in range(1, min(space.groups.shape[1], end - start) + 1):
                group = space.groups[offset + start, size - 1]
                if group != NONE:
                    estimate = space.options[space.starts[group]].estimate
                    best = max(best, estimate + futures[start + size, end])
            futures[start, end] = best


@inlined_kernel
def _orientation(covered: int, last_start: int, last_end: int, start: int, end: int) -> int:
    if start >= last_end:
        return JUMP_RIGHT if ~covered & (1 << start) - (1 << last_end) else MONOTONE
    return JUMP_LEFT if ~covered & (1 << last_start) - (1 << end) else SWAP


@lean_kernel
def _offer_extensions(
    space: Space, lattice: Lattice, offset: int, length: int, stack: int, previous: int
) -> None:
    """Queue every span that may follow a node, at the stack where it leads."""
    node, futures, longest = lattice.nodes[previous], lattice.futures, space.groups.shape[1]
    covered, first_gap = node.covered, 0
    while covered >> first_gap & 1:
        first_gap += 1
    left = right = first_gap  # the run of untranslated words around `start`
    for start in range(first_gap, min(length, first_gap + max(space.window, 1))):
        if covered >> start & 1:
            continue
        if start >= right:
            left, right = start, start if covered >> start else length
            while right < length and not covered >> right & 1:
                right += 1
        furthest = min(right, start + longest)
        if start > first_gap:
            furthest = min(furthest, first_gap + space.window)
        for end in range(start + 1, furthest + 1):
            group = space.groups[offset + start, end - start - 1]
            if group == NONE:
                continue
            slot = (stack + end - start) % longest
            size = lattice.sizes[slot]
            edge = lattice.edges[slot, size]
            edge.previous, edge.start, edge.end = previous, start, end
            edge.option, edge.last_option = space.starts[group], space.starts[group + 1] - 1
            edge.orientation = _orientation(covered, node.start, node.end, start, end)
            edge.score = node.score + space.jump_weight * abs(start - node.end)
            if previous != ROOT:
                edge.score += space.orientations[node.option, 1, edge.orientation]
            edge.future = (
                node.future - futures[left, right] + futures[left, start] + futures[end, right]
            )
            edge.outlook = edge.future
            if start > first_gap:
                edge.outlook += space.jump_weight * (end - first_gap)
            priority = edge.score + edge.outlook + space.options[edge.option].estimate
            priority += space.orientations[edge.option, 0, edge.orientation]
            lattice.sizes[slot] = push(lattice.queues[slot], size, priority, size)


@lean_kernel
def _fill_stack(space: Space, lattice: Lattice, length: int, stack: int) -> int:
    """Try the best queued extensions, and rank the distinct states. Returns their number."""
    nodes, states, slot = lattice.nodes, lattice.states, stack % space.groups.shape[1]
    queue, size = lattice.queues[slot], lattice.sizes[slot]
    lattice.sizes[slot] = 0
    for at in range(len(states)):
        states[at] = NONE
    first = new = 1 + (stack - 1) * space.tries
    while size and new < first + space.tries:
        edge = lattice.edges[slot, queue[0].item]
        node, before, option = nodes[new], nodes[edge.previous], space.options[edge.option]
        node.covered = before.covered | (1 << edge.end) - (1 << edge.start)
        node.previous, node.option, node.rival = edge.previous, edge.option, NONE
        node.start, node.end, node.orientation = edge.start, edge.end, edge.orientation
        score = edge.score + option.score + space.orientations[edge.option, 0, edge.orientation]
        word_state, class_state = np.int64(before.word_state), np.int64(before.class_state)
        for at in range(option.first, option.stop + (stack == length)):
            word = space.words[at] if at < option.stop else END
            gain, word_state = advance(space.word_model, word_state, word)
            score += space.word_weight * gain
            if space.class_weight:
                word = space.classes[at] if at < option.stop else END
                gain, class_state = advance(space.class_model, class_state, word)
                score += space.class_weight * gain
        if stack == length:
            score += space.jump_weight * (length - edge.end)
            score += space.orientations[edge.option, 1, MONOTONE]
        node.word_state, node.class_state = word_state, class_state
        node.score, node.future, node.outlook = score, edge.future, edge.outlook
        _recombine(nodes, states, new, stack == length)
        new += 1
        if edge.option == edge.last_option:
            size = drop_top(queue, size)
        else:
            edge.option += 1
            priority = edge.score + edge.outlook + space.options[edge.option].estimate
            priority += space.orientations[edge.option, 0, edge.orientation]
            replace_top(queue, size, priority, queue[0].item)
    ranked = 0
    for best in states:
        if best != NONE:
            ranked = push(lattice.ranking, ranked, nodes[best].score + nodes[best].outlook, best)
    return ranked


@lean_kernel
def _recombine(nodes: np.ndarray, states: np.ndarray, new: int, finished: bool) -> None:
    """Of the nodes that no later step can tell apart, the best stays and lists the others."""
    node = nodes[new]
    key = ((node.covered * HASH + node.word_state) * HASH + node.option) * HASH
    at = 0 if finished else key >> 32 & len(states) - 1
    while states[at] != NONE:
        other = nodes[states[at]]
        if finished or (
            other.option == node.option
            and other.word_state == node.word_state
            and other.class_state == node.class_state
            and other.covered == node.covered
            and other.end == node.end
        ):
            if other.score >= node.score:
                node.rival, other.rival = other.rival, new
                return
            node.rival = states[at]
            break
        at = at + 1 & len(states) - 1
    states[at] = new
