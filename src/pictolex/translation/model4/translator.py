"""The system `model4`: its first stage, which lists cepts (an output word and its input words).

A cept's input words need not be neighbours. Words of fertility zero come with the cept beside them.
"""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import gammaln

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.climbing import MAX_JUMP
from pictolex.alignment.model4 import Model4
from pictolex.alignment.pairs import UNSEEN, WordPairs
from pictolex.config.chunks import ChunkSettings
from pictolex.translation.beam.bits import MAX_WORDS
from pictolex.translation.beam.options import NOWHERE, PAD, Options, OrderModel, fluency
from pictolex.translation.beam.proposals import learn_proposals
from pictolex.translation.beam.translator import (
    BeamTranslator,
    noisy_channel_weights,
    target_language_model,
)
from pictolex.translation.beam.vocabulary import with_unknown_word

TABLE_FEATURES = ("lexicon", "cept_order", "fertility", "zero_fertility", "null")
COUNT_FEATURES = ("words", "spurious_words", "untranslated_words")
# The most words in an option: one that is translated, and the others around it.
WIDTH = 4


class Cepts(NamedTuple):
    """Cepts of one size."""

    e: np.ndarray  # a row of the sentence's candidate words
    positions: np.ndarray  # rows, rising
    lexicon: np.ndarray
    order: np.ndarray
    gain: np.ndarray  # the score, less that of the same input words each on its own


class Model4Translator(BeamTranslator):
    @classmethod
    def build(
        cls, model4: Model4, bitext: Bitext, settings: ChunkSettings, threads: int = 1
    ) -> Self:
        """An untuned system. `model4` generates the source of its training text from the target."""
        language_model = target_language_model(bitext, settings)
        bitext = bitext.select(bitext.usable(MAX_WORDS))
        own, target = model4.tables, bitext.target
        vocabulary = with_unknown_word(own)
        links = model4.viterbi(bitext.swapped(), threads)
        places = np.repeat(target.offsets[:-1], bitext.source.lengths) + links
        lexicon = np.append(own.translation, 1)
        proposals = learn_proposals(
            vocabulary,
            lexicon,
            target.tokens,
            np.bincount(places[links >= 0], minlength=len(target.tokens)),
            np.repeat(np.arange(len(target)), target.lengths),
            WIDTH,
            settings.search,
        )
        tables = {
            "lexicon": lexicon,
            "null": np.append(own.null, 0),
            "fertility": np.vstack([own.fertility, np.arange(own.fertility.shape[1]) == 1]),
            "head": own.head,
            "rest": own.rest[:, MAX_JUMP:],
            "spurious": np.array([1 - own.p1, own.p1]),
        }
        return cls(
            bitext.source.words,
            language_model,
            vocabulary,
            proposals,
            {
                name: np.log(np.maximum(table, UNSEEN), dtype=float)
                for name, table in tables.items()
            },
            noisy_channel_weights(TABLE_FEATURES, COUNT_FEATURES),
            settings.search,
        )

    def order_model(self, f: np.ndarray) -> OrderModel:
        spurious = np.arange(len(f) // 2 + 1)
        others = len(f) - spurious
        ways = gammaln(others + 1) - gammaln(spurious + 1) - gammaln(others - spurious + 1)
        logs = ways + self.tables["spurious"] @ [others - spurious, spurious]
        return OrderModel(False, self.tables["head"], self.vocabulary.f_classes[f], np.diff(logs))

    def options(self, f: np.ndarray) -> Options:
        offered = np.isfinite(self.proposals.translation_scores[f])
        e, rows = np.unique(self.proposals.translations[f][offered], return_inverse=True)
        cepts = self._cepts(f, e, rows, np.nonzero(offered)[0])
        return Options.joined([self._spurious(f), *(self._framed(e, some) for some in cepts)])

    @cached_property
    def _keys(self) -> np.ndarray:
        rows = WordPairs(*self.vocabulary[:2]).rows.astype(np.int64)
        return np.asarray(rows * len(self.vocabulary.f_classes) + self.vocabulary.columns)

    def _cepts(
        self, f: np.ndarray, e: np.ndarray, rows: np.ndarray, positions: np.ndarray
    ) -> list[Cepts]:
        """The words `e[rows]` at `positions`, and larger cepts from a beam search."""
        keys = e[:, None].astype(np.int64) * len(self.vocabulary.f_classes) + f
        slots = np.searchsorted(self._keys, keys)
        lexicon = np.where(self._keys[slots] == keys, self.tables["lexicon"][slots], -np.inf)
        prior = (
            self.tables["fertility"][e] + fluency(self.language_model.table, e[:, None])[:, None]
        )
        alone = np.maximum((lexicon + prior[:, 1:2]).max(axis=0), self.tables["null"][f])
        gains = lexicon - alone
        # What a cept's fertility could come to, were it to grow.
        hope = np.maximum.accumulate(prior[:, ::-1], axis=1)[:, ::-1]
        rest, classes = self.tables["rest"], self.vocabulary.f_classes[f]

        def single(e: np.ndarray, j: np.ndarray) -> Cepts:
            return Cepts(e, j[:, None], lexicon[e, j], np.zeros(len(e)), gains[e, j])

        found = [single(rows, positions)]
        # Larger cepts may begin at a word for which the inverted lexicon did not offer theirs.
        cepts = single(*np.nonzero(np.isfinite(lexicon) & (f < len(self.f_words))))
        for size in range(2, prior.shape[1]):
            steps = np.arange(len(f)) - cepts.positions[:, -1:]
            order = np.where(steps > 0, rest[classes, steps.clip(0, rest.shape[1] - 1)], -np.inf)
            grown = cepts.gain[:, None] + gains[cepts.e] + order
            promise = (grown + hope[cepts.e, size, None]).ravel()
            kept = np.flatnonzero(promise > -self.settings.threshold)
            kept = kept[np.argsort(-promise[kept], kind="stable")]
            old, new = np.divmod(kept[: self.settings.candidates * len(f)], len(f))
            if not len(old):
                break
            cepts = Cepts(
                cepts.e[old],
                np.column_stack([cepts.positions[old], new]),
                cepts.lexicon[old] + lexicon[cepts.e[old], new],
                cepts.order[old] + order[old, new],
                grown[old, new],
            )
            found.append(cepts._replace(gain=cepts.gain + prior[cepts.e, size]))
        return found

    def _framed(self, e: np.ndarray, cepts: Cepts) -> Options:
        """Each cept with each of the strings of untranslated words that go around its word."""
        e, size = e[cepts.e], cepts.positions.shape[1]
        scores = self.proposals.string_scores[e]
        # Every input word keeps its own translations, so that a search always ends.
        likely = (cepts.gain[:, None] + scores > -self.settings.threshold) | (size == 1)
        rows, ranks = np.nonzero(likely & np.isfinite(scores))
        e, positions = e[rows], cepts.positions[rows]
        words, fertility = self.proposals.strings[e, ranks], self.tables["fertility"]
        lengths = (words != PAD).sum(axis=1)
        untranslated = fertility[words, 0].sum(axis=1, where=words != PAD) - fertility[e, 0]
        return Options(
            (1 << positions).sum(axis=1),
            words,
            fluency(self.language_model.table, words),
            positions[:, 0],
            -(-positions.sum(axis=1) // size),
            self.vocabulary.e_classes[e],
            _features(
                len(rows),
                lexicon=cepts.lexicon[rows],
                cept_order=cepts.order[rows],
                fertility=fertility[e, size],
                zero_fertility=untranslated,
                words=lengths,
                untranslated_words=lengths - 1,
            ),
        )

    def _spurious(self, f: np.ndarray) -> Options:
        positions = np.flatnonzero(f < len(self.f_words))
        nowhere = np.full(len(positions), NOWHERE)
        return Options(
            1 << positions,
            np.full((len(positions), WIDTH), PAD, np.int32),
            np.zeros(len(positions)),
            nowhere,
            nowhere,
            nowhere.astype(np.int32),
            _features(len(positions), null=self.tables["null"][f[positions]], spurious_words=1),
        )


def _features(rows: int, **columns: np.ndarray | int) -> np.ndarray:
    names = TABLE_FEATURES + COUNT_FEATURES
    features = np.zeros((rows, len(names)), np.float32)
    for name, column in columns.items():
        features[:, names.index(name)] = column
    return features
