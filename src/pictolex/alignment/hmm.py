"""The aligners `model1` and `hmm`, each direction trained on its own."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from tqdm import tqdm

from pictolex.alignment.aligner import Aligner, Arrays, Words, pack, training_pairs, unpack
from pictolex.alignment.bitext import SIDES, Bitext
from pictolex.alignment.classes import learn_both_classes, with_unknown_words
from pictolex.alignment.jumps import estimate_jumps, initial_jumps
from pictolex.alignment.lattice import Lattice, null_probabilities
from pictolex.alignment.links import Links
from pictolex.alignment.pairs import UNSEEN, Grid, WordPairs, index_pairs
from pictolex.alignment.posteriors import Side
from pictolex.alignment.symmetrize import symmetrize
from pictolex.config.alignment import IbmSettings

NULL_ODDS = 0.25
# Counts that every word keeps for translations not yet seen (Moore 2004). Without them a rare
# word claims every word that nothing else in its sentence explains.
RESERVE = 3.0


class Vocabulary(NamedTuple):
    """What is known of one side's words."""

    null: np.ndarray  # P(word | NULL)
    classes: np.ndarray

    def extended(self, words: int) -> "Vocabulary":
        """With room for unknown words, which NULL explains no better than any word does."""
        null = np.pad(self.null, (0, words - len(self.null)), constant_values=UNSEEN)
        return Vocabulary(null, with_unknown_words(self.classes, words))


def make_lattice(
    grid: Grid, translation: np.ndarray, sides: tuple[Vocabulary, ...], jumps: np.ndarray | None
) -> Lattice:
    source, target = (
        Side(side.null[tokens], side.classes[tokens])
        for side, tokens in zip(sides, (grid.source, grid.target), strict=True)
    )
    return Lattice(grid, translation, (source, target), jumps, NULL_ODDS)


def estimate_translation(counts: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Each slot's probability, from its count and its given word."""
    totals = np.bincount(given, counts) + RESERVE
    return np.maximum(counts / totals[given], UNSEEN).astype(np.float32)


@dataclass(frozen=True)
class HmmAligner(Aligner):
    settings: IbmSettings
    sides: tuple[Vocabulary, ...]
    pairs: WordPairs
    translation: np.ndarray  # slots × directions
    jumps: np.ndarray | None  # None for Model 1

    def _link(self, bitext: Bitext, threads: int) -> Links:
        pairs, grid = index_pairs(bitext)
        translation = self.pairs.carry(self.translation, pairs, UNSEEN)
        sides = tuple(map(Vocabulary.extended, self.sides, grid.words))
        positions = make_lattice(grid, translation, sides, self.jumps).likeliest_positions(threads)
        return symmetrize(bitext, *positions, self.settings.symmetrization)

    def stored(self) -> tuple[Arrays, dict[str, Any]]:
        arrays = {"translation": self.translation, **pack("pairs", self.pairs)}
        for name, side in zip(SIDES, self.sides, strict=True):
            arrays |= pack(name, side)
        if self.jumps is not None:
            arrays["jumps"] = self.jumps
        return arrays, self.settings.model_dump()

    @classmethod
    def restore(cls, words: Words, max_length: int, arrays: Arrays, header: Any) -> Self:
        return cls(
            words,
            max_length,
            IbmSettings(**header),
            tuple(unpack(name, Vocabulary, arrays) for name in SIDES),
            unpack("pairs", WordPairs, arrays),
            arrays["translation"],
            arrays.get("jumps"),
        )


def train_hmm(
    bitext: Bitext, settings: IbmSettings, threads: int, max_length: int, model1_only: bool = False
) -> HmmAligner:
    bitext = training_pairs(bitext, max_length)
    pairs, grid = index_pairs(bitext)
    ids = (pairs.rows.astype(np.intp), pairs.columns.astype(np.intp))
    classes = learn_both_classes(bitext, 1 if model1_only else settings.classes, threads)
    sides = tuple(Vocabulary(np.ones(len(own), np.float32), own) for own in classes)
    translation, jumps = np.ones((len(pairs.columns), 2), np.float32), None
    rounds = settings.model1_rounds + (0 if model1_only else settings.hmm_rounds)
    for done in tqdm(range(rounds), "Model 1 and HMM", leave=False):
        if done == settings.model1_rounds:
            jumps = initial_jumps(settings.classes)
        counts = make_lattice(grid, translation, sides, jumps).expected_counts(threads)
        translation = np.stack(list(map(estimate_translation, counts.pairs.T, ids)), axis=1)
        sides = tuple(map(Vocabulary, map(null_probabilities, counts.null), classes))
        if counts.jumps is not None:
            jumps = estimate_jumps(counts.jumps, leave_power=1, land_power=0)
    words = (bitext.source.words, bitext.target.words)
    return HmmAligner(words, max_length, settings, sides, pairs, translation, jumps)
