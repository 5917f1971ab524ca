"""Find a word in a dictionary file, quickly enough to do it from a shell."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from rapidfuzz import fuzz, process

from pictolex.corpus.normalize import base_language, clean, lower
from pictolex.lexicon.reading import read_lexicon

LEAST_LIKENESS = 60  # percent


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

    def translations(self, word: str, top: int) -> list[Translation]:
        """A source word's candidates, best first."""
        for spelling in _spellings(word, self.languages[0]):
            if rows := self._sources.get(spelling):
                return [self._row(row) for row in rows[:top]]
        return []

    def sources(self, word: str, top: int) -> list[Translation]:
        """The most frequent source words whose first translation is the given target word."""
        for spelling in _spellings(word, self.languages[1]):
            if rows := [row for row, target in self._first_targets.items() if target == spelling]:
                return [self._row(row) for row in rows[:top]]
        return []

    def words(self) -> list[str]:
        """Every word for which one of the two lookups finds something."""
        return [*self._sources, *self._first_targets.values()]

    @cached_property
    def _sources(self) -> dict[str, range]:
        """Each word's rows, which the file holds together."""
        starts = [*self._first_targets, len(self.table)]
        words = self.table["source"].combine_chunks()
        return {words[a].as_py(): range(a, b) for a, b in pairwise(starts)}

    @cached_property
    def _first_targets(self) -> dict[int, str]:
        targets = self.table["target"].combine_chunks()
        ranks = self.table["rank"].to_pylist()
        return {row: targets[row].as_py() for row, rank in enumerate(ranks) if rank == 1}

    def _row(self, row: int) -> Translation:
        return Translation(self.pair, **self.table.slice(row, 1).to_pylist()[0])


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
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
