"""Cognates, loans, names and numbers, by a letter correspondence learned from the anchors.

A pair's likeness is a likelihood ratio: the sum, over every way to line up its letters, of how much
more often those letters meet in cognates than by chance. So `sch` can come to match `sh`, and one
alphabet another. Where the anchors hold no cognates, no letters match and the evidence fades.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import distance, process

from pictolex.lexicon.refinement.anchors import Anchors
from pictolex.lexicon.refinement.relatives import plain
from pictolex.storage.kernels import kernel

LONGEST = 40  # letters compared; keeps the ratios within floating point
MATCH, GAP, FINAL_GAP = 0.6, 0.15, 0.45  # a gap at the end is cheap: endings differ
COGNATE_ODDS = 0.5
SAME_LETTER_COUNT, SMOOTHING_COUNT = 8.0, 15.0
EM_STEPS = 3
LIKENESS_SCALE = 3.0
LOOK_ALIKE = 0.7


@dataclass(frozen=True)
class Spellings:
    words: list[str]
    alphabet: np.ndarray  # code points
    letters: np.ndarray  # every word's places in the alphabet, end to end
    offsets: np.ndarray

    @classmethod
    def of(cls, words: list[str]) -> "Spellings":
        words = [(plain(word) or word)[:LONGEST] for word in words]
        alphabet, letters = np.unique(list(map(ord, "".join(words))), return_inverse=True)
        return cls(words, alphabet, letters, np.cumsum([0, *map(len, words)]))


@dataclass(frozen=True)
class Correspondence:
    source: Spellings
    target: Spellings
    counts: np.ndarray  # source letters × target letters

    @classmethod
    def learn(
        cls, source: Spellings, target: Spellings, anchors: Anchors | None
    ) -> "Correspondence":
        """Expectation maximization, in which an anchor counts as far as it seems a cognate."""
        counts = np.zeros((len(source.alphabet), len(target.alphabet)))
        if anchors is None:
            return cls(source, target, counts)
        for place in range(4):  # the first guess: cognates begin alike
            ours, theirs = source.offsets[anchors.sources], target.offsets[anchors.targets]
            reach = (ours + place < source.offsets[anchors.sources + 1]) & (
                theirs + place < target.offsets[anchors.targets + 1]
            )
            met = source.letters[ours[reach] + place], target.letters[theirs[reach] + place]
            np.add.at(counts, met, 1)
        for _ in range(EM_STEPS):
            model, counts = cls(source, target, counts), np.zeros_like(counts)
            _count_matches(*model._arrays, anchors.sources, anchors.targets, counts)
        return cls(source, target, counts)

    @cached_property
    def _chances(self) -> np.ndarray:
        return np.bincount(self.target.letters) / len(self.target.letters)

    @cached_property
    def _probabilities(self) -> np.ndarray:
        same = self.source.alphabet[:, None] == self.target.alphabet
        counts = self.counts + SAME_LETTER_COUNT * same + SMOOTHING_COUNT * self._chances
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    @cached_property
    def _arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        source, target = self.source, self.target
        odds = MATCH * self._probabilities / self._chances
        return source.letters, source.offsets, target.letters, target.offsets, odds

    def likeness(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Near zero for unrelated words, so that not being cognates costs a pair nothing."""
        return np.asarray(np.log1p(LIKENESS_SCALE * _ratios(*self._arrays, sources, targets)))

    def look_alikes(self, sources: np.ndarray, targets: int) -> np.ndarray:
        """A quick guess at which of the first `targets` words deserve a `likeness`."""
        likeliest = self.target.alphabet[self._probabilities.argmax(axis=1)]
        letters = dict(zip(self.source.alphabet.tolist(), likeliest.tolist(), strict=True))
        return process.cdist(
            [self.source.words[word].translate(letters) for word in sources],
            self.target.words[:targets],
            scorer=distance.Indel.normalized_similarity,
            score_cutoff=LOOK_ALIKE,
            dtype=np.float32,
        )


@kernel
def _forward(x: np.ndarray, y: np.ndarray, odds: np.ndarray, sums: np.ndarray) -> float:
    """`sums[i, j]` covers every way to line up `x[:i]` with `y[:j]`."""
    for i in range(len(x) + 1):
        for j in range(len(y) + 1):
            total = 1.0 if i + j == 0 else 0.0
            if i:
                total += sums[i - 1, j] * (FINAL_GAP if j == len(y) else GAP)
            if j:
                total += sums[i, j - 1] * (FINAL_GAP if i == len(x) else GAP)
            if i and j:
                total += sums[i - 1, j - 1] * odds[x[i - 1], y[j - 1]]
            sums[i, j] = total
    return total


@kernel
def _ratios(
    ours: np.ndarray,
    our_offsets: np.ndarray,
    theirs: np.ndarray,
    their_offsets: np.ndarray,
    odds: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
) -> np.ndarray:
    ratios, sums = np.empty(len(sources)), np.empty((LONGEST + 1, LONGEST + 1))
    for pair in range(len(sources)):
        x = ours[our_offsets[sources[pair]] : our_offsets[sources[pair] + 1]]
        y = theirs[their_offsets[targets[pair]] : their_offsets[targets[pair] + 1]]
        ratios[pair] = _forward(x, y, odds, sums)
    return ratios


@kernel
def _count_matches(
    ours: np.ndarray,
    our_offsets: np.ndarray,
    theirs: np.ndarray,
    their_offsets: np.ndarray,
    odds: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Add how often each two letters are expected to meet, by the forward-backward algorithm."""
    before, after = np.empty((LONGEST + 1, LONGEST + 1)), np.empty((LONGEST + 1, LONGEST + 1))
    for pair in range(len(sources)):
        x = ours[our_offsets[sources[pair]] : our_offsets[sources[pair] + 1]]
        y = theirs[their_offsets[targets[pair]] : their_offsets[targets[pair] + 1]]
        weight = COGNATE_ODDS / (COGNATE_ODDS * _forward(x, y, odds, before) + 1)
        for i in range(len(x), -1, -1):
            for j in range(len(y), -1, -1):
                total = 1.0 if i == len(x) and j == len(y) else 0.0
                if i < len(x):
                    total += after[i + 1, j] * (FINAL_GAP if j == len(y) else GAP)
                if j < len(y):
                    total += after[i, j + 1] * (FINAL_GAP if i == len(x) else GAP)
                if i < len(x) and j < len(y):
                    match = odds[x[i], y[j]] * after[i + 1, j + 1]
                    counts[x[i], y[j]] += weight * before[i, j] * match
                    total += match
                after[i, j] = total
