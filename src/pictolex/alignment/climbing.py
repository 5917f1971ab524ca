"""Models 3 and 4 of Brown et al. (1993): an alignment's probability, and its neighbours'.

Source words `e` generate target words `f`. An alignment holds the source position of each target
word, or -1 for NULL; a cept is the target words of one source word. No sum over all alignments is
tractable, so training climbs to the best one and counts those that are a move or a swap from it.
"""

import math
from typing import NamedTuple

import numpy as np

from pictolex.alignment.pairs import UNSEEN, Grid, find
from pictolex.alignment.threads import COUNT_UNIT
from pictolex.storage.kernels import kernel, lean_kernel

MAX_JUMP = 20  # wider jumps count as this wide
MAX_FERTILITY = 9  # likewise
# Rows of the scratch table that `_place` fills for each cept.
SIZE, HEAD, LAST, SUM, NEXT = range(5)


class Model4Tables(NamedTuple):
    """The last axis of the three distortion tables is `MAX_JUMP` + the jump."""

    starts: np.ndarray  # with `columns`, the `WordPairs`
    columns: np.ndarray
    translation: np.ndarray  # by slot: t(f | e)
    null: np.ndarray  # t(f | NULL)
    fertility: np.ndarray  # n(φ | e)
    p1: float  # that a generated word brings one more, from NULL
    source_classes: np.ndarray
    target_classes: np.ndarray
    # A cept's first word, from the centre of the cept before it, by that cept's source class
    # (the last row when there is none) and its own class.
    head: np.ndarray
    rest: np.ndarray  # a cept's other words, each from the one before, by its class
    # Model 3 has this in their place: a word's distance from the diagonal, by target length.
    diagonal: np.ndarray
    model3: bool


class Counts(NamedTuple):
    translation: np.ndarray
    null: np.ndarray
    fertility: np.ndarray
    head: np.ndarray
    rest: np.ndarray
    diagonal: np.ndarray


@kernel
def log_likelihood(tables: Model4Tables, e: np.ndarray, f: np.ndarray, links: np.ndarray) -> float:
    """log P(f, links | e)"""
    cepts, order = np.empty((5, len(e) + 1), np.int64), np.empty(len(e) + 1)
    _place(tables, e, f, links, cepts, order)
    spurious = cepts[SIZE, -1]
    if 2 * spurious > len(f):
        return -np.inf
    total = (len(f) - 2 * spurious) * math.log(1 - tables.p1) + spurious * math.log(tables.p1)
    for k in range(spurious):
        total += math.log((len(f) - spurious - k) / (k + 1))
    for i in range(len(e)):
        total += math.log(order[i] * tables.fertility[e[i], min(cepts[SIZE, i], MAX_FERTILITY)])
    for j in range(len(f)):
        if links[j] < 0:
            total += math.log(tables.null[f[j]])
        else:
            slot = find(tables.starts, tables.columns, e[links[j]], f[j])
            total += math.log(UNSEEN if slot < 0 else tables.translation[slot])
    return total


@kernel
def climb(
    tables: Model4Tables,
    grid: Grid,
    all_links: np.ndarray,
    counts: Counts,
    cutoff: float,
    improve: bool,
    start: int,
    stop: int,
) -> None:
    """Raise each alignment to a local maximum, if `improve`, and count it with its neighbours.

    A neighbour counts when its probability is more than `cutoff` times the maximum.
    """
    for n in range(start, stop):
        e = grid.source[grid.source_offsets[n] : grid.source_offsets[n + 1]]
        f = grid.target[grid.target_offsets[n] : grid.target_offsets[n + 1]]
        links = all_links[grid.target_offsets[n] : grid.target_offsets[n + 1]]
        slots = grid.slots[grid.cells[n] : grid.cells[n + 1]]
        # Position -1, the last in these tables, is NULL.
        lexicon = np.empty((len(f), len(e) + 1))
        cepts, order = np.empty((2, 5, len(e) + 1), np.int64), np.empty((5, len(e) + 1))
        for j in range(len(f)):
            lexicon[j, -1] = tables.null[f[j]]
            for i in range(len(e)):
                lexicon[j, i] = tables.translation[slots[i * len(f) + j]]
        _limit_spurious(links, lexicon)

        # The first row stands for the alignment itself.
        changes = np.zeros((len(f) * (len(e) + len(f)) + 1, 4), np.int32)
        weights = np.ones(len(changes))
        found = 1
        if improve:
            while _sweep(tables, e, f, links, lexicon, cepts, order, changes, weights, 1.0) > 1:
                pass
            if cutoff < 1:
                found = _sweep(tables, e, f, links, lexicon, cepts, order, changes, weights, cutoff)
        if not len(counts.null):
            continue
        changes[0, 1] = changes[0, 3] = links[0]
        scale = COUNT_UNIT / weights[:found].sum()
        for k in range(found):
            j, i, other_j, other_i = changes[k, 0], changes[k, 1], changes[k, 2], changes[k, 3]
            old, other_old = links[j], links[other_j]
            links[j], links[other_j] = i, other_i
            _place(tables, e, f, links, cepts[1], order[1])
            _count(tables, e, f, links, slots, cepts[1], counts, np.int64(weights[k] * scale))
            links[j], links[other_j] = old, other_old


@lean_kernel
def _limit_spurious(links: np.ndarray, lexicon: np.ndarray) -> None:
    """NULL can generate half of the words at most; the HMM knows no such limit."""
    spurious = 0
    for j in range(len(links)):
        spurious += links[j] < 0
    while 2 * spurious > len(links):
        best, best_j, best_i = -1.0, 0, 0
        for j in range(len(links)):
            for i in range(lexicon.shape[1] - 1):
                if links[j] < 0 and lexicon[j, i] > best * lexicon[j, -1]:
                    best, best_j, best_i = lexicon[j, i] / lexicon[j, -1], j, i
        links[best_j] = best_i
        spurious -= 1


@lean_kernel
def _sweep(
    tables: Model4Tables,
    e: np.ndarray,
    f: np.ndarray,
    links: np.ndarray,
    lexicon: np.ndarray,
    cepts: np.ndarray,
    order: np.ndarray,
    changes: np.ndarray,
    weights: np.ndarray,
    cutoff: float,
) -> int:
    """List, from row 1, the neighbours whose probability is over `cutoff` times the alignment's.

    A cutoff of one climbs: each neighbour that is found becomes the alignment at once.
    """
    own, trial, own_order, trial_order = cepts[0], cepts[1], order[0], order[1]
    grow, shrink, room = order[2], order[3], order[4]
    _place(tables, e, f, links, own, own_order)
    _prospects(tables, e, len(f), own, own_order, grow, shrink, room)
    found, needed = 1, cutoff * (1 + 1e-9)
    for j in range(len(f)):
        # Move word `j` to each position, NULL first; then swap it with each later word.
        for choice in range(-1, len(e) + len(f) - j - 1):
            old = links[j]
            if choice < len(e):
                other, new = j, choice
                ratio, loss = lexicon[j, new] * grow[new] * shrink[old], lexicon[j, old]
            else:
                other = j + 1 + choice - len(e)
                new = links[other]
                ratio = lexicon[j, new] * lexicon[other, old]
                loss = lexicon[j, old] * lexicon[other, new]
            if ratio * room[old] * room[new] <= needed * loss or old == new:
                continue  # as most neighbours do, without being placed

            ratio /= loss
            other_new = new if other == j else old
            other_old = links[other]
            links[j], links[other] = new, other_new
            _place(tables, e, f, links, trial, trial_order)
            for i in range(len(e)):
                ratio *= trial_order[i] / own_order[i]
            if ratio > needed:
                changes[found, 0], changes[found, 1] = j, new
                changes[found, 2], changes[found, 3] = other, other_new
                weights[found] = ratio
                found += 1
                if cutoff == 1:
                    own, trial, own_order, trial_order = trial, own, trial_order, own_order
                    _prospects(tables, e, len(f), own, own_order, grow, shrink, room)
                    continue
            links[j], links[other] = old, other_old
    return found


@lean_kernel
def _prospects(
    tables: Model4Tables,
    e: np.ndarray,
    length: int,
    cepts: np.ndarray,
    order: np.ndarray,
    grow: np.ndarray,
    shrink: np.ndarray,
    room: np.ndarray,
) -> None:
    """Each cept's fertility factor for a word more or less, and the most that order can gain."""
    for i in range(len(e)):
        size = cepts[SIZE, i]
        now = tables.fertility[e[i], min(size, MAX_FERTILITY)]
        grow[i] = tables.fertility[e[i], min(size + 1, MAX_FERTILITY)] / now
        shrink[i] = tables.fertility[e[i], min(size - 1, MAX_FERTILITY)] / now
        # Only this cept and the next are placed differently, at best with probability one.
        room[i] = (1 + size if tables.model3 else 1 / order[cepts[NEXT, i]]) / order[i]
    size, odds = cepts[SIZE, -1], tables.p1 / (1 - tables.p1) ** 2
    free = length - 2 * size
    grow[-1] = odds * free * (free - 1) / ((length - size) * (size + 1))
    shrink[-1] = (length - size + 1) * size / (odds * (free + 2) * (free + 1))
    room[-1] = 1.0


@lean_kernel
def _place(
    tables: Model4Tables,
    e: np.ndarray,
    f: np.ndarray,
    links: np.ndarray,
    cepts: np.ndarray,
    order: np.ndarray,
) -> None:
    """Describe each cept in `cepts`, and put the probability of its positions in `order`."""
    for i in range(len(order)):
        cepts[SIZE, i], cepts[SUM, i], order[i] = 0, 0, 1.0
    for j in range(len(f)):
        i = links[j]
        if not cepts[SIZE, i]:
            cepts[HEAD, i] = j
        elif not tables.model3:
            order[i] *= tables.rest[tables.target_classes[f[j]], _column(j - cepts[LAST, i])]
        cepts[SIZE, i] += 1
        cepts[SUM, i] += j
        cepts[LAST, i] = j
        if tables.model3:
            # Times φ!, for the orders in which the cept's words could have been generated.
            order[i] *= cepts[SIZE, i] * tables.diagonal[_diagonal(i, j, len(e), len(f))]
    order[-1] = 1.0
    if tables.model3:
        return
    before, centre, waiting = len(tables.head) - 1, -1, 0
    for i in range(len(e)):
        if cepts[SIZE, i]:
            head = cepts[HEAD, i]
            order[i] *= tables.head[before, tables.target_classes[f[head]], _column(head - centre)]
            before, centre = tables.source_classes[e[i]], _centre(cepts[SUM, i], cepts[SIZE, i])
            for earlier in range(waiting, i):
                cepts[NEXT, earlier] = i
            waiting = i
    for earlier in range(waiting, len(e)):
        cepts[NEXT, earlier] = -1


@lean_kernel
def _count(
    tables: Model4Tables,
    e: np.ndarray,
    f: np.ndarray,
    links: np.ndarray,
    slots: np.ndarray,
    cepts: np.ndarray,
    counts: Counts,
    weight: int,
) -> None:
    """Count for both models, so that Model 4 can start from Model 3's alignments."""
    before, centre = len(tables.head) - 1, -1
    for i in range(len(e)):
        counts.fertility[e[i], min(cepts[SIZE, i], MAX_FERTILITY)] += weight
        if cepts[SIZE, i]:
            head = cepts[HEAD, i]
            counts.head[before, tables.target_classes[f[head]], _column(head - centre)] += weight
            before, centre = tables.source_classes[e[i]], _centre(cepts[SUM, i], cepts[SIZE, i])
    for j in range(len(f)):
        i = links[j]
        if i < 0:
            counts.null[f[j]] += weight
            continue
        counts.translation[slots[i * len(f) + j]] += weight
        counts.diagonal[_diagonal(i, j, len(e), len(f))] += weight
        if j != cepts[HEAD, i]:
            counts.rest[tables.target_classes[f[j]], _column(j - cepts[LAST, i])] += weight
        cepts[LAST, i] = j


@lean_kernel
def _column(jump: int) -> int:
    return MAX_JUMP + min(max(jump, -MAX_JUMP), MAX_JUMP)


@lean_kernel
def _centre(total: int, size: int) -> int:
    """The mean position, rounded up."""
    return total if size == 1 else (total + size - 1) // size


@lean_kernel
def _diagonal(i: int, j: int, source_length: int, target_length: int) -> tuple[int, int]:
    across = (2 * i + 1) * target_length // (2 * source_length)
    return min(target_length, 2 * MAX_JUMP), _column(j - across)
