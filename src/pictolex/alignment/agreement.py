"""The aligner `best`: an HMM each way, trained to agree (Liang, Taskar and Klein 2006).

Beyond that paper, it links stems, judges a pair of stems by the other sentences that hold it, and
weighs a jump by the classes of both the word that it leaves and the word that it emits.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from tqdm import tqdm

from pictolex.alignment.aligner import Aligner, Arrays, Words, pack, training_pairs, unpack
from pictolex.alignment.bitext import SIDES, Bitext
from pictolex.alignment.classes import learn_both_classes, with_unknown_words
from pictolex.alignment.jumps import estimate_jumps, initial_jumps
from pictolex.alignment.lattice import Lattice, null_probabilities
from pictolex.alignment.links import Links
from pictolex.alignment.pairs import Grid, WordPairs, index_pairs
from pictolex.alignment.posteriors import Side
from pictolex.alignment.stems import stemmed
from pictolex.alignment.symmetrize import symmetrize
from pictolex.config.alignment import MAX_LENGTH, AgreementSettings, Symmetrization

CLASSES = 50
NULL_ODDS = 0.18
# The share of one occurrence's own count that is withheld from it. Without this, a rare word
# claims every word that nothing else in its sentence explains.
LEAVE_OUT = 0.95
UNIGRAM_PRIOR = 7.0  # counts that a stem spreads over all others, by their frequency
SAME_STEM_PRIOR = 0.5  # the count that names, numbers and cognates start with
# Below one, so that clear evidence from the words can overrule their order.
LEAVE_POWER, LAND_POWER = 0.8, 0.7


class Vocabulary(NamedTuple):
    """What is known of one side. Classes go by word and the rest by stem."""

    classes: np.ndarray
    tokens: np.ndarray
    linked: np.ndarray  # expected links
    unlinked: np.ndarray  # expected tokens that NULL emits

    def extended(self, words: int, stems: int) -> "Vocabulary":
        padding = (0, stems - len(self.tokens))
        return Vocabulary(
            with_unknown_words(self.classes, words),
            *(np.pad(counts, padding) for counts in self[1:]),
        )


@dataclass(frozen=True)
class AgreementAligner(Aligner):
    settings: AgreementSettings
    sides: tuple[Vocabulary, ...]
    pairs: WordPairs
    evidence: np.ndarray  # by slot: expected links, less what one occurrence gave itself
    jumps: np.ndarray
    symmetrization: Symmetrization | None = None  # in place of the threshold

    def _link(self, bitext: Bitext, threads: int) -> Links:
        stems = _Stems.of(bitext, self.words, self.settings.stem_length)
        sides = tuple(
            side.extended(len(words.words), len(own.words))
            for side, words, own in zip(self.sides, bitext.sides, stems.text.sides, strict=True)
        )
        lattice = stems.lattice(sides, self.pairs.carry(self.evidence, stems.pairs, 0), self.jumps)
        if self.symmetrization:
            return symmetrize(bitext, *lattice.likeliest_positions(threads), self.symmetrization)
        return Links.from_cells(lattice.likely_cells(self.settings.threshold, threads), bitext)

    def stored(self) -> tuple[Arrays, dict[str, Any]]:
        arrays = {"evidence": self.evidence, "jumps": self.jumps, **pack("pairs", self.pairs)}
        for name, side in zip(SIDES, self.sides, strict=True):
            arrays |= pack(name, side)
        return arrays, {"settings": self.settings.model_dump()}

    @classmethod
    def restore(cls, words: Words, max_length: int, arrays: Arrays, header: Any) -> Self:
        return cls(
            words,
            max_length,
            AgreementSettings(**header["settings"]),
            tuple(unpack(name, Vocabulary, arrays) for name in SIDES),
            unpack("pairs", WordPairs, arrays),
            arrays["evidence"],
            arrays["jumps"],
        )


def train_best(
    bitext: Bitext, settings: AgreementSettings, threads: int = 1, max_length: int = MAX_LENGTH
) -> AgreementAligner:
    bitext = training_pairs(bitext, max_length)
    words = (bitext.source.words, bitext.target.words)
    stems = _Stems.of(bitext, words, settings.stem_length)
    classes = learn_both_classes(bitext, CLASSES, threads)
    sides = tuple(
        Vocabulary(own, text.counts, np.zeros(len(text.words)), text.counts)
        for own, text in zip(classes, stems.text.sides, strict=True)
    )
    evidence, jumps = np.zeros(len(stems.pairs.columns), np.float32), initial_jumps(CLASSES)
    rounds = [False] * settings.model1_rounds + [True] * settings.hmm_rounds
    for with_jumps in tqdm(rounds, "Aligning", disable=None, leave=False):
        lattice = stems.lattice(sides, evidence, jumps if with_jumps else None)
        counts = lattice.expected_counts(threads, agreed=True)
        links, squares = counts.pairs.T
        # Weighted by their size, the occurrences' counts average squares / links.
        evidence = (links - LEAVE_OUT * squares / (links + 1e-9)).clip(0).astype(np.float32)
        sides = tuple(
            side._replace(linked=np.bincount(ids, links, len(null)), unlinked=null)
            for side, ids, null in zip(sides, stems.ids, counts.null, strict=True)
        )
        if counts.jumps is not None:
            jumps = estimate_jumps(counts.jumps, LEAVE_POWER, LAND_POWER)
    return AgreementAligner(words, max_length, settings, sides, stems.pairs, evidence, jumps)


def align_best(
    bitext: Bitext,
    settings: AgreementSettings | None = None,
    threads: int = 1,
    threshold: float | None = None,
    symmetrization: Symmetrization | None = None,
) -> Links:
    """Train on a text and link it, for callers that have no use for the model."""
    settings = settings or AgreementSettings()
    settings = settings.model_copy(update={"threshold": threshold or settings.threshold})
    aligner = replace(train_best(bitext, settings, threads), symmetrization=symmetrization)
    return aligner.align(bitext, threads)


@dataclass(frozen=True)
class _Stems:
    """A text as stems, with all that stays the same from one round to the next."""

    words: Bitext
    text: Bitext
    pairs: WordPairs
    grid: Grid
    ids: tuple[np.ndarray, np.ndarray]  # each slot's source stem and target stem
    same: np.ndarray  # the slots whose two stems are spelled alike

    @classmethod
    def of(cls, bitext: Bitext, known: Words, letters: int) -> Self:
        sides = zip(bitext.sides, known, strict=True)
        text = Bitext(*(stemmed(side, words, letters) for side, words in sides))
        pairs, grid = index_pairs(text)
        ids = (pairs.rows.astype(np.intp), pairs.columns.astype(np.intp))
        targets = {stem: n for n, stem in enumerate(text.target.words)}
        twins = np.array([targets.get(stem, -1) for stem in text.source.words])
        return cls(bitext, text, pairs, grid, ids, np.flatnonzero(twins[ids[0]] == ids[1]))

    def lattice(
        self, sides: tuple[Vocabulary, ...], evidence: np.ndarray, jumps: np.ndarray | None
    ) -> Lattice:
        evidence = evidence.copy()
        evidence[self.same] += SAME_STEM_PRIOR
        translation = np.empty((len(evidence), 2), np.float32)
        for given, emitted in ((0, 1), (1, 0)):
            tokens = sides[emitted].tokens
            prior = (UNIGRAM_PRIOR * tokens.clip(1) / tokens.sum()).astype(np.float32)
            totals = (sides[given].linked + UNIGRAM_PRIOR).astype(np.float32)
            translation[:, given] = (evidence + prior[self.ids[emitted]]) / totals[self.ids[given]]
        source, target = (
            Side(null_probabilities(side.unlinked)[stems.tokens], side.classes[words.tokens])
            for side, stems, words in zip(sides, self.text.sides, self.words.sides, strict=True)
        )
        return Lattice(self.grid, translation, (source, target), jumps, NULL_ODDS)
