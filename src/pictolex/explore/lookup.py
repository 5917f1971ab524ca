"""Find a word in a dictionary file, quickly enough to do it from a shell."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from pictolex.corpus.normalize import base_language, clean, lower
from pictolex.lexicon.reading import read_lexicon

LEAST_LIKENESS = 60  # percent
ACCENTS = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Translation:
    pair: str
    source: str
    rank: int
    target: str
    score: float
    confidence: float | None = None
    """The estimated chance that it is right, from the methods that give one."""


class Lexicon:
    def __init__(self, path: Path, pair: str, source: str, target: str) -> None:
        self.table, self.pair, self.languages = read_lexicon(path), pair, (source, target)
        # Rank 1 is taken from the table: turning a Python value into Arrow's would load pandas.
        is_first = pc.equal(self.table["rank"], self.table["rank"][0])
        first = self.table.filter(is_first)
        self._sources, self._targets = first["source"].to_pylist(), first["target"].to_pylist()
        self._starts = [*pc.indices_nonzero(is_first).to_pylist(), len(self.table)]
        self._positions = {word: position for position, word in enumerate(self._sources)}

    def translations(self, word: str, top: int) -> list[Translation]:
        """A source word's candidates, best first."""
        for spelling in _spellings(word, self.languages[0]):
            if spelling in self._positions:
                return self._candidates(self._positions[spelling], top)
        return []

    def sources(self, word: str, top: int) -> list[Translation]:
        """The most frequent source words whose first translation is the given target word."""
        for spelling in _spellings(word, self.languages[1]):
            if found := [at for at, target in enumerate(self._targets) if target == spelling]:
                return [self._candidates(position, 1)[0] for position in found[:top]]
        return []

    def words(self) -> list[str]:
        """Every word for which one of the two lookups finds something."""
        return [*self._sources, *self._targets]

    def _candidates(self, position: int, top: int) -> list[Translation]:
        start, stop = self._starts[position : position + 2]
        rows = self.table.slice(start, min(top, stop - start)).to_pylist()
        return [Translation(self.pair, **row) for row in rows]


def near_spellings(word: str, words: list[str], limit: int) -> list[str]:
    """The likest of `words`, ignoring case and accents."""
    choices = list(dict.fromkeys(words))
    found = process.extract(
        word, choices, scorer=fuzz.ratio, processor=_bare, limit=limit, score_cutoff=LEAST_LIKENESS
    )
    return [choice for choice, _, _ in found]


def _spellings(word: str, language: str) -> tuple[str, str]:
    typed = " ".join(clean(word).split())
    return typed, lower(typed, base_language(language))


def _bare(word: str) -> str:
    return ACCENTS.sub("", unicodedata.normalize("NFKD", word.casefold()))
