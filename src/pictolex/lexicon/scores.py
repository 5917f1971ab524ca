"""A method's scores for every word pair, held as a sum of terms and never as one matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TypeAlias

import numpy as np
from scipy import sparse

from pictolex.storage.arrays import ArrayFormat

SCORES = ArrayFormat("scores", 1)
BLOCK_CELLS = 2**24
Matrix: TypeAlias = np.ndarray | sparse.csr_array


@dataclass(frozen=True)
class Product:
    """Dot products of one vector a source word with one vector a target word."""

    source: Matrix
    target: Matrix

    def rows(self, words: np.ndarray) -> np.ndarray:
        block = self.source[words] @ self.target.T
        return block if isinstance(block, np.ndarray) else block.toarray()


@dataclass(frozen=True)
class Entries:
    """Scores for a few pairs, and zero for the rest."""

    matrix: sparse.csr_array

    def rows(self, words: np.ndarray) -> np.ndarray:
        return np.asarray(self.matrix[words].toarray())


@dataclass(frozen=True)
class AverageMax:
    """The mean, over a source word's photos, of the best match among a target word's photos."""

    source_sets: sparse.csr_array  # words × photos; each row sums to one
    target_sets: sparse.csr_array
    source_photos: np.ndarray  # photos × channels; unit length
    target_photos: np.ndarray

    def rows(self, words: np.ndarray) -> np.ndarray:
        sets, targets = self.source_sets[words].tocsc(), self.target_sets
        photos = np.flatnonzero(np.diff(sets.indptr))
        total = np.zeros((len(words), targets.shape[0]), np.float32)
        for block in blocks(len(photos), max(targets.shape)):
            cosines = self.target_photos @ self.source_photos[photos[block]].T
            best = np.zeros((targets.shape[0], len(block)), np.float32)
            for word, own in enumerate(np.split(targets.indices, targets.indptr[1:-1])):
                if len(own):
                    best[word] = cosines[own].max(axis=0)
            total += sets[:, photos[block]] @ best.T
        return total


Term = Product | Entries | AverageMax
_TERMS = {term.__name__: term for term in (Product, Entries, AverageMax)}


def blocks(rows: int, columns: int) -> Iterator[np.ndarray]:
    """Runs of row numbers, each short enough for its rows to sit in memory."""
    step = max(1, BLOCK_CELLS // max(columns, 1))
    return (np.arange(start, min(start + step, rows)) for start in range(0, rows, step))


@dataclass(frozen=True)
class Scores:
    """`terms` are named for the evidence that they carry, such as `visual` or `spelling`."""

    source_words: list[str]
    target_words: list[str]
    terms: dict[str, Term]

    def rows(self, words: np.ndarray) -> np.ndarray:
        """The given source words' scores against the whole target vocabulary."""
        total = np.zeros((len(words), len(self.target_words)), np.float32)
        for term in self.terms.values():
            total += term.rows(words)
        return total

    def row_blocks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Every source word and its row. Always the same blocks, hence the same rounding."""
        for words in blocks(len(self.source_words), len(self.target_words)):
            yield words, self.rows(words)

    def save(self, path: Path | str) -> None:
        arrays: dict[str, np.ndarray] = {}
        for name, term in self.terms.items():
            for field in fields(term):
                arrays |= _flatten(f"{name}/{field.name}", getattr(term, field.name))
        kinds = {name: type(term).__name__ for name, term in self.terms.items()}
        SCORES.write(path, arrays, source=self.source_words, target=self.target_words, terms=kinds)

    @classmethod
    def load(cls, path: Path | str) -> "Scores":
        arrays, header = SCORES.read(path)
        terms = {
            name: _TERMS[kind](
                *(_restore(f"{name}/{f.name}", arrays) for f in fields(_TERMS[kind]))
            )
            for name, kind in header["terms"].items()
        }
        return cls(header["source"], header["target"], terms)


def _flatten(key: str, matrix: Matrix) -> dict[str, np.ndarray]:
    if isinstance(matrix, np.ndarray):
        return {key: matrix}
    parts = ("data", "indices", "indptr", "shape")
    return {f"{key}/{part}": np.asarray(getattr(matrix, part)) for part in parts}


def _restore(key: str, arrays: dict[str, np.ndarray]) -> Matrix:
    if key in arrays:
        return arrays[key]
    parts = tuple(arrays[f"{key}/{part}"] for part in ("data", "indices", "indptr"))
    return sparse.csr_array(parts, shape=tuple(arrays[f"{key}/shape"]))
