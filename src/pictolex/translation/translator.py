"""What every translation system offers, and the one file that stores it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np

from pictolex.storage.arrays import ArrayFormat

TRANSLATOR = ArrayFormat("translator", 1)


class Translator(Protocol):
    def translate(self, sentences: Sequence[Sequence[str]], threads: int = 1) -> list[list[str]]:
        """One translation for each tokenized sentence. Unknown words pass through."""

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """The arrays, and a header that JSON can hold."""

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], header: Mapping[str, Any]) -> Self:
        """The inverse of `stored`."""


def save_translator(path: Path | str, translator: Translator, **about: Any) -> None:
    """`about` is what a user of the file needs besides, such as how to tokenize."""
    arrays, header = translator.stored()
    TRANSLATOR.write(path, arrays, kind=type(translator).__name__, model=header, about=about)
