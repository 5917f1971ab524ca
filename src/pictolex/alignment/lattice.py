"""Model 1 and the HMM set on one text: their expected counts and their likeliest links."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pictolex.alignment.jumps import fold, unfold
from pictolex.alignment.pairs import Grid
from pictolex.alignment.posteriors import Side, block_posteriors
from pictolex.alignment.threads import COUNT_UNIT, count_blocks, map_blocks
from pictolex.storage.kernels import lean_kernel

BLOCK = 512
NEGLIGIBLE = 1e-6


class Counts(NamedTuple):
    pairs: np.ndarray  # slots × 2
    null: tuple[np.ndarray, np.ndarray]  # by word, for each side
    jumps: np.ndarray | None


@dataclass(frozen=True)
class Lattice:
    """Every possible link of a text, weighed in both directions. See `block_posteriors`."""

    grid: Grid
    translation: np.ndarray  # float32, slots × directions
    sides: tuple[Side, Side]
    jumps: np.ndarray | None  # None for Model 1
    null_odds: float  # of NULL against a jump. In Model 1, NULL is one position like any other.

    def __len__(self) -> int:
        return len(self.grid.cells) - 1

    def expected_counts(self, threads: int, agreed: bool = False) -> Counts:
        """A slot counts the two posteriors or, if `agreed`, their product and its square."""
        posteriors_of = self._posteriors()

        def count(start: int, stop: int, tables: tuple[np.ndarray, ...]) -> None:
            pairs, source_null, target_null, jumps = tables
            posteriors, jumped = posteriors_of(start, stop)
            _count(self.grid, posteriors, agreed, pairs, source_null, target_null, start, stop)
            if self.jumps is not None:
                jumps += (fold(jumped) * COUNT_UNIT).astype(np.int64)

        jump_shape = () if self.jumps is None else self.jumps.shape
        shapes: list[int | tuple[int, ...]] = [self.translation.shape, *self.grid.words, jump_shape]
        (pairs, source, target, jumps), _ = count_blocks(count, len(self), threads, shapes, BLOCK)
        return Counts(pairs, (source, target), None if self.jumps is None else jumps)

    def likely_cells(self, threshold: float, threads: int) -> np.ndarray:
        """Where the mean of the two posteriors passes the threshold."""
        posteriors_of, cells = self._posteriors(), self.grid.cells
        linked = np.empty(cells[-1], bool)

        def decide(start: int, stop: int) -> None:
            forward, backward = posteriors_of(start, stop)[0].T
            linked[cells[start] : cells[stop]] = forward + backward > 2 * threshold

        map_blocks(decide, len(self), threads, BLOCK)
        return linked

    def likeliest_positions(self, threads: int) -> tuple[np.ndarray, np.ndarray]:
        """For each direction, the position that emits each token, or -1 for NULL."""
        posteriors_of, grid = self._posteriors(), self.grid
        forward, backward = np.empty_like(grid.target), np.empty_like(grid.source)

        def decide(start: int, stop: int) -> None:
            _choose(grid, posteriors_of(start, stop)[0], forward, backward, start, stop)

        map_blocks(decide, len(self), threads, BLOCK)
        return forward, backward

    def _posteriors(self) -> Callable[[int, int], tuple[np.ndarray, np.ndarray]]:
        grid, jumps, odds = self.grid, None, 1.0
        if self.jumps is not None:
            lengths = (np.diff(offsets) for offsets in (grid.source_offsets, grid.target_offsets))
            jumps = unfold(self.jumps, max(length.max(initial=0) for length in lengths))
            odds = self.null_odds
        source, target = (side._replace(null=side.null * odds) for side in self.sides)
        return lambda start, stop: block_posteriors(
            grid, self.translation, (source, target), jumps, start, stop
        )


def null_probabilities(counts: np.ndarray) -> np.ndarray:
    """P(word | NULL), from the expected number of each word's tokens that have no link."""
    return ((counts + 0.01) / (counts.sum() + 1)).astype(np.float32)


@lean_kernel
def _count(
    grid: Grid,
    posteriors: np.ndarray,
    agreed: bool,
    pairs: np.ndarray,
    source_null: np.ndarray,
    target_null: np.ndarray,
    start: int,
    stop: int,
) -> None:
    slots, cell = grid.slots[grid.cells[start] :], np.uint64(0)
    for n in range(start, stop):
        first, last = grid.target_offsets[n], grid.target_offsets[n + 1]
        for i in range(grid.source_offsets[n], grid.source_offsets[n + 1]):
            unlinked = 1.0
            for _ in range(last - first):
                one, other = posteriors[cell, 0], posteriors[cell, 1]
                unlinked -= other
                if agreed:
                    one, other = one * other, (one * other) ** 2
                if one + other > NEGLIGIBLE:
                    slot = np.uint32(slots[cell])
                    pairs[slot, 0] += np.int64(one * COUNT_UNIT)
                    pairs[slot, 1] += np.int64(other * COUNT_UNIT)
                cell += np.uint64(1)
            source_null[grid.source[i]] += np.int64(max(unlinked, 0.0) * COUNT_UNIT)
        for j in range(last - first):
            unlinked = 1.0
            for at in range(grid.cells[n] + j, grid.cells[n + 1], last - first):
                unlinked -= posteriors[np.uint64(at - grid.cells[start]), 0]
            target_null[grid.target[first + j]] += np.int64(max(unlinked, 0.0) * COUNT_UNIT)


@lean_kernel
def _choose(
    grid: Grid,
    posteriors: np.ndarray,
    forward: np.ndarray,
    backward: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for n in range(start, stop):
        first = (grid.source_offsets[n], grid.target_offsets[n])
        size = (grid.source_offsets[n + 1] - first[0], grid.target_offsets[n + 1] - first[1])
        corner, strides = grid.cells[n] - grid.cells[start], (size[1], np.int64(1))
        for d, chosen in enumerate((forward, backward)):
            for emitted in range(size[1 - d]):
                unlinked, highest, best = 1.0, 0.0, -1
                for given in range(size[d]):
                    posterior = posteriors[
                        corner + given * strides[d] + emitted * strides[1 - d], d
                    ]
                    unlinked -= posterior
                    if posterior > highest:
                        highest, best = posterior, given
                chosen[first[1 - d] + emitted] = best if highest > unlinked else -1
