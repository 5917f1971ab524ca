"""Words too rare for the lexicon, rewritten as words that it has, by their spelling alone."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import log

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein, Prefix

from pictolex.alignment.bitext import Text

SHORTEST_PART = 3
MOST_PARTS = 3
SHORTEST_STEM = 4
LONGEST_ENDING = 3
LONGEST_WORD = 40
COGNATE_SIMILARITY = 0.75
# A language writes compounds as one word if this share of its rare words are two known ones.
COMPOUNDING_SHARE = 0.12
# What it costs, beside a part's negative log-frequency.
CHANGED_LETTER = 2.5


@dataclass(frozen=True)
class Speller:
    """`counts` has the source words that the lexicon translates."""

    counts: dict[str, int]
    target_words: list[str]
    compounding: bool

    @classmethod
    def learn(cls, text: Text, known: Sequence[str], target_words: list[str]) -> "Speller":
        seen = dict(zip(text.words, text.counts.tolist(), strict=True))
        counts = {word: max(seen.get(word, 0), 1) for word in known}
        rare = [word for word in seen if word not in counts and len(word) <= LONGEST_WORD]
        compounds = sum(
            any(word[:n] in counts and word[n:] in counts for n in range(4, len(word) - 3))
            for word in rare
        )
        return cls(counts, target_words, compounds > COMPOUNDING_SHARE * len(rare))

    def respell(self, text: Text) -> Text:
        parts = Text.from_sentences(map(self._respelled, text.words)).select(text.tokens)
        return Text(parts.words, parts.tokens, parts.offsets[text.offsets])

    def _respelled(self, word: str) -> list[str]:
        shared = word in self.counts or word in _beginning_with(word, self._targets)
        if shared or len(word) > LONGEST_WORD or any(map(str.isdigit, word)):
            return [word]
        if "-" in word.strip("-"):
            return [new for part in word.split("-") if part for new in self._respelled(part)]
        return self._parts(word, MOST_PARTS if self.compounding else 1)[1] or [self._cognate(word)]

    def _parts(self, word: str, most: int) -> tuple[float, list[str]]:
        """The cheapest reading as up to `most` known words, each perhaps with another ending."""
        best = self._inflected(word)
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1 if most > 1 else 0):
            cost, first = self._inflected(word[:cut])
            if cost < best[0]:
                more, rest = self._parts(word[cut:], most - 1)
                best = min(best, (cost + more, first + rest))
        return best if best[0] < np.inf else (np.inf, [])

    @cached_property
    def _inflected(self) -> Callable[[str], tuple[float, list[str]]]:
        return cache(self._nearest_form)

    def _nearest_form(self, word: str) -> tuple[float, list[str]]:
        """The likeliest known word that differs at most in its ending."""
        if word in self.counts:
            return self._rarity[word], [word]
        stem = word[: max(SHORTEST_STEM, len(word) - LONGEST_ENDING, len(word) * 2 // 3)]
        best: tuple[float, list[str]] = np.inf, []
        if len(stem) >= SHORTEST_STEM:
            for other in _beginning_with(stem, self._sorted):
                shared = Prefix.similarity(word, other)
                changed = len(word) + len(other) - 2 * shared
                if len(other) - shared <= LONGEST_ENDING and changed < shared:
                    best = min(best, (self._rarity[other] + CHANGED_LETTER * changed, [other]))
        return best

    def _cognate(self, word: str) -> str:
        """The target word that is spelt almost the same, or else the word itself."""
        if len(word) <= SHORTEST_STEM:
            return word
        plain = _unaccented(word)
        match = process.extractOne(
            plain,
            _beginning_with(plain[:3], self._targets),
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=COGNATE_SIMILARITY,
        )
        return match[0] if match else word

    @cached_property
    def _targets(self) -> list[str]:
        return sorted(self.target_words)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.counts)

    @cached_property
    def _rarity(self) -> dict[str, float]:
        total = sum(self.counts.values())
        return {word: log(total / count) for word, count in self.counts.items()}


def _unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _beginning_with(stem: str, ordered: list[str]) -> list[str]:
    return ordered[bisect_left(ordered, stem) : bisect_left(ordered, stem + "\U0010ffff")]
