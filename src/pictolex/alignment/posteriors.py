"""The probability of every link under Model 1 or the HMM, in both directions at once.

Side 0 is the source and side 1 the target. Direction `d` is given side `d` and emits the other.
The HMM is that of Och and Ney (2003): a word emitted by NULL leaves the position as it was.
"""

from typing import NamedTuple

import numpy as np

from pictolex.alignment.lanes import LANES, load, spread, store, total
from pictolex.alignment.pairs import Grid
from pictolex.storage.kernels import lean_kernel

LEAVE, LAND = 0, 1


class Side(NamedTuple):
    """What the model knows of each token of one side."""

    null: np.ndarray  # float32: the weight of NULL emitting it
    classes: np.ndarray  # int32


def block_posteriors(
    grid: Grid,
    translation: np.ndarray,
    sides: tuple[Side, Side],
    jumps: np.ndarray | None,
    start: int,
    stop: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Both directions' posteriors for each cell of these pairs, and the expected jumps.

    `translation` is slots × directions. Without `jumps` this is Model 1. A jump weighs
    `jumps[direction, LEAVE, class of the word that it leaves, middle + width]` times
    `jumps[direction, LAND, class of the word that is then emitted, middle + width]`.
    The last class stands for the start of a sentence.
    """
    longest = max(
        np.diff(offsets[start : stop + 1]).max()
        for offsets in (grid.source_offsets, grid.target_offsets)
    )
    scratch = np.zeros((7, longest + 2, (longest // LANES + 1) * LANES), np.float32)
    posteriors = np.empty((grid.cells[stop] - grid.cells[start], 2), np.float32)
    weights = np.zeros((2, 2, 0, 0), np.float32) if jumps is None else jumps
    counts = np.zeros_like(weights)
    _fill(grid, translation, sides, weights, counts, scratch, posteriors, start, stop)
    return posteriors, counts


@lean_kernel
def _fill(
    grid: Grid,
    translation: np.ndarray,
    sides: tuple[Side, Side],
    jumps: np.ndarray,
    counts: np.ndarray,
    scratch: np.ndarray,
    posteriors: np.ndarray,
    start: int,
    stop: int,
) -> None:
    emit, linked, work = scratch[0:2], scratch[2:4], scratch[4:]
    for n in range(start, stop):
        first = (grid.source_offsets[n], grid.target_offsets[n])
        last = (grid.source_offsets[n + 1], grid.target_offsets[n + 1])
        size = (last[0] - first[0], last[1] - first[1])
        for d in range(2):
            rows = emit[d]
            for row in range(size[1 - d]):
                store(rows, row, size[d] // LANES * LANES, spread(0))
        # Unsigned indices spare the test for negative ones.
        cell = np.uint64(grid.cells[n])
        for i in range(size[0]):
            for j in range(size[1]):
                slot = np.uint32(grid.slots[cell])
                emit[0, j, i], emit[1, i, j] = translation[slot, 0], translation[slot, 1]
                cell += np.uint64(1)

        for d in range(2):
            null = sides[1 - d].null[first[1 - d] : last[1 - d]]
            if jumps.size:
                given = sides[d].classes[first[d] : last[d]]
                emitted = sides[1 - d].classes[first[1 - d] : last[1 - d]]
                _hmm(emit[d], null, given, emitted, jumps[d], counts[d], work, linked[d])
            else:
                _model1(emit[d], null, size[d], linked[d])

        cell = np.uint64(grid.cells[n] - grid.cells[start])
        for i in range(size[0]):
            for j in range(size[1]):
                posteriors[cell, 0], posteriors[cell, 1] = linked[0, j, i], linked[1, i, j]
                cell += np.uint64(1)


@lean_kernel
def _model1(emit: np.ndarray, null: np.ndarray, size: int, linked: np.ndarray) -> None:
    for j in range(len(null)):
        mass = spread(0)
        for c in range(0, size, LANES):
            mass = mass + load(emit, j, c)
        scale = spread(1 / (total(mass) + null[j]))
        for c in range(0, size, LANES):
            store(linked, j, c, load(emit, j, c) * scale)


@lean_kernel
def _hmm(
    emit: np.ndarray,
    null: np.ndarray,
    given: np.ndarray,
    emitted: np.ndarray,
    jumps: np.ndarray,
    counts: np.ndarray,
    work: np.ndarray,
    linked: np.ndarray,
) -> None:
    """Forward-backward. `emit` and `linked` are emitted × given positions, padded with zeros."""
    leave, land, left, landed = jumps[LEAVE], jumps[LAND], counts[LEAVE], counts[LAND]
    at, ahead, scales = work[0], work[1], work[2, :, 0]
    size, steps, middle = len(given), len(emitted), leave.shape[1] // 2
    # State `size` is the start, at position -1. The last jump goes to position `size`.
    states = size + 1

    for c in range(0, states, LANES):
        store(at, 0, c, spread(0))
        store(ahead, 0, c, spread(0))
    at[0, size] = 1
    for j in range(steps):
        mass = spread(0)
        for c in range(0, states, LANES):
            arriving = spread(0)
            for i in range(states):
                kind, zero = (given[i], middle - i) if i < size else (len(leave) - 1, middle + 1)
                weight = load(leave, kind, zero + c) * load(land, emitted[j], zero + c)
                arriving = arriving + spread(at[j, i]) * weight
            arriving = arriving * load(emit, j, c)
            store(linked, j, c, arriving)
            arriving = arriving + load(at, j, c) * spread(null[j])
            store(at, j + 1, c, arriving)
            mass = mass + arriving
        scales[j] = 1 / total(mass)
        for c in range(0, states, LANES):
            store(at, j + 1, c, load(at, j + 1, c) * spread(scales[j]))

    # Row 0 of `ahead` is the backward probability; row 1 the same, times the emission.
    ending = 0.0
    for i in range(states):
        kind, zero = (given[i], middle - i) if i < size else (len(leave) - 1, middle + 1)
        ahead[0, i] = leave[kind, zero + size]
        ending += at[steps, i] * ahead[0, i]
    for i in range(states):
        kind, zero = (given[i], middle - i) if i < size else (len(leave) - 1, middle + 1)
        ahead[0, i] /= ending
        left[kind, zero + size] += at[steps, i] * ahead[0, i]
    for j in range(steps - 1, -1, -1):
        for c in range(0, states, LANES):
            rest = load(ahead, 0, c) * spread(scales[j])
            store(linked, j, c, load(linked, j, c) * rest)
            store(ahead, 0, c, rest * spread(null[j]))
            store(ahead, 1, c, rest * load(emit, j, c))
        for i in range(states):
            kind, zero = (given[i], middle - i) if i < size else (len(leave) - 1, middle + 1)
            mass = spread(0)
            for c in range(0, states, LANES):
                weight = load(leave, kind, zero + c) * load(land, emitted[j], zero + c)
                mass = mass + weight * load(ahead, 1, c)
            onward = total(mass)
            ahead[0, i] += onward
            if at[j, i] * onward > 1e-4:  # most states are too unlikely to be worth counting
                for c in range(0, states, LANES):
                    weight = load(leave, kind, zero + c) * load(land, emitted[j], zero + c)
                    count = weight * load(ahead, 1, c) * spread(at[j, i])
                    store(left, kind, zero + c, load(left, kind, zero + c) + count)
                    store(landed, emitted[j], zero + c, load(landed, emitted[j], zero + c) + count)
