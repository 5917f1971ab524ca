"""What all aligners share: they link any text, and are stored in one file."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.links import Links
from pictolex.errors import PictolexError
from pictolex.storage.arrays import ArrayFormat

ALIGNER = ArrayFormat("aligner", 1)
Arrays = dict[str, np.ndarray]
Words = tuple[list[str], list[str]]
Tables = TypeVar("Tables")


@dataclass(frozen=True)
class Aligner(ABC):
    words: Words  # the source's and the target's, in the order of their ids
    max_length: int

    def align(self, bitext: Bitext, threads: int = 1) -> Links:
        """Links for every pair, whatever its word ids. Empty and over-long pairs get none."""
        usable = bitext.usable(self.max_length)
        if not usable.any():
            return Links.from_lists([]).spread(usable)
        source, target = bitext.select(usable).sides
        recoded = Bitext(source.recoded(self.words[0]), target.recoded(self.words[1]))
        return self._link(recoded, threads).spread(usable)

    def save(self, path: Path | str, **about: Any) -> None:
        """`about` is for whoever loads the model, such as how its text was tokenized."""
        arrays, own = self.stored()
        shared = {"words": self.words, "max_length": self.max_length}
        ALIGNER.write(path, arrays, kind=type(self).__name__, own=own, about=about, **shared)

    @abstractmethod
    def _link(self, bitext: Bitext, threads: int) -> Links:
        """Link usable pairs. Words that training never saw have the ids after its own."""

    @abstractmethod
    def stored(self) -> tuple[Arrays, dict[str, Any]]: ...

    @classmethod
    @abstractmethod
    def restore(cls, words: Words, max_length: int, arrays: Arrays, header: Any) -> Self: ...


def training_pairs(bitext: Bitext, max_length: int) -> Bitext:
    usable = bitext.usable(max_length)
    if not usable.any():
        raise PictolexError(f"No sentence pair has from 1 to {max_length} words on both sides.")
    return bitext.select(usable)


def pack(prefix: str, tables: Any) -> Arrays:
    """The arrays of a named tuple, for storing."""
    return {f"{prefix}/{name}": np.asarray(array) for name, array in tables._asdict().items()}


def unpack(prefix: str, kind: type[Tables], arrays: Mapping[str, np.ndarray]) -> Tables:
    # Indexing by () turns a stored number back into one, and leaves an array as it is.
    return kind(*(arrays[f"{prefix}/{name}"][()] for name in kind.__annotations__))
