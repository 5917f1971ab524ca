"""The pairs of words that meet in some sentence pair. Only these can have a probability."""

from typing import NamedTuple

import numpy as np

from pictolex.alignment.bitext import Bitext, offsets_of
from pictolex.storage.kernels import kernel

UNSEEN = 1e-7  # the least probability of a translation, as of a pair that never met


class WordPairs(NamedTuple):
    """Source word `e` has the slots `starts[e] : starts[e + 1]`, sorted by target word."""

    starts: np.ndarray  # int64
    columns: np.ndarray  # int32: each slot's target word

    @property
    def rows(self) -> np.ndarray:
        """Each slot's source word."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def carry(self, values: np.ndarray, others: "WordPairs", missing: float) -> np.ndarray:
        """Move one value a slot onto the pairs of another text with the same word ids."""
        if all(map(np.array_equal, self, others)):
            return values
        slots = np.empty(len(others.columns), np.int64)
        _find_all(self, others, slots)
        carried = values[slots]
        carried[slots < 0] = missing
        return carried


class Grid(NamedTuple):
    """A bitext with the slot of every cell, so that no round of training looks a pair up.

    Positions `i` and `j` of pair `n` are at `slots[cells[n] + i * target length + j]`.
    """

    source: np.ndarray
    source_offsets: np.ndarray
    target: np.ndarray
    target_offsets: np.ndarray
    cells: np.ndarray
    slots: np.ndarray  # int32
    words: tuple[int, int]  # the sizes of the two vocabularies


@kernel
def find(starts: np.ndarray, columns: np.ndarray, e: int, f: int) -> int:
    """The slot of a pair of words, or -1."""
    if e >= len(starts) - 1:
        return -1
    low, high = starts[e], starts[e + 1]
    while low < high:
        middle = (low + high) >> 1
        if columns[middle] < f:
            low = middle + 1
        else:
            high = middle
    return low if low < starts[e + 1] and columns[low] == f else -1


def index_pairs(bitext: Bitext) -> tuple[WordPairs, Grid]:
    source, target = bitext.source, bitext.target
    cells = offsets_of(source.lengths * target.lengths)
    slots = np.empty(cells[-1], np.int32)
    words = (len(source.words), len(target.words))
    grid = Grid(source.tokens, source.offsets, target.tokens, target.offsets, cells, slots, words)
    places = np.argsort(source.tokens, kind="stable")
    sentences = np.repeat(np.arange(len(source)), source.lengths)[places]
    starts = np.zeros(len(source.words) + 1, np.int64)
    columns = np.empty(len(slots), np.int32)  # only the pages that get written take memory
    marks = np.full(len(target.words), -1, np.int32)
    _number_pairs(grid, offsets_of(source.counts), places, sentences, marks, starts, columns)
    return WordPairs(starts, columns[: starts[-1]].copy()), grid


@kernel
def _number_pairs(
    grid: Grid,
    runs: np.ndarray,
    places: np.ndarray,
    sentences: np.ndarray,
    marks: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
) -> None:
    """Takes one source word's occurrences at a time, so that an array serves as the hash table."""
    used = 0
    for e in range(len(runs) - 1):
        first = used
        for n in sentences[runs[e] : runs[e + 1]]:
            for f in grid.target[grid.target_offsets[n] : grid.target_offsets[n + 1]]:
                if marks[f] < first:
                    marks[f] = used
                    columns[used] = f
                    used += 1
        columns[first:used].sort()
        for slot in range(first, used):
            marks[columns[slot]] = slot
        for k in range(runs[e], runs[e + 1]):
            n = sentences[k]
            target = grid.target[grid.target_offsets[n] : grid.target_offsets[n + 1]]
            row = grid.cells[n] + (places[k] - grid.source_offsets[n]) * len(target)
            for j in range(len(target)):
                grid.slots[row + j] = marks[target[j]]
        starts[e + 1] = used


@kernel
def _find_all(pairs: WordPairs, wanted: WordPairs, slots: np.ndarray) -> None:
    for e in range(len(wanted.starts) - 1):
        for slot in range(wanted.starts[e], wanted.starts[e + 1]):
            slots[slot] = find(pairs.starts, pairs.columns, e, wanted.columns[slot])
