"""The systems `chunk3` and `chunk3+`: their first stage, which lists output chunks."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from pictolex.config.chunks import ChunkSettings
from pictolex.translation.beam.options import PAD, Options, OrderModel, distinct_rows, fluency
from pictolex.translation.beam.proposals import learn_proposals
from pictolex.translation.beam.translator import (
    BeamTranslator,
    noisy_channel_weights,
    target_language_model,
)
from pictolex.translation.chunks.chunkings import Chunkings
from pictolex.translation.chunks.examples import EXAMPLE_FEATURES, Examples, count_examples
from pictolex.translation.chunks.scoring import best_alignments
from pictolex.translation.chunks.tables import ChunkModel, Layout

# Each feature sums the log-probabilities of these tables.
TABLE_FEATURES = {
    "head": ["head"],
    "chunk": ["chunk"],
    "fertility": ["fertility", "head_choice"],
    "deletion": ["deletion"],
    "insertion": ["insertion"],
    "reorder": ["reorder"],
    "null": ["null"],
    "lexicon": ["unseen", "lexicon"],
}
COUNT_FEATURES = ("words", "chunks", "spurious_words", "untranslated_words")
# Where `chunk3+` starts tuning, and what serves without `dev`: examples outweigh the tables.
EXAMPLE_WEIGHTS = {
    **dict.fromkeys(TABLE_FEATURES, 0.1),
    "language_model": 1.0,
    "order": 0.4,
    "reorder": 0.3,
    "null": 0.5,
    "lexicon": 0.4,
    "words": 0.5,
    "chunks": -2.3,
    "spurious_words": 2.0,
    "untranslated_words": 1.2,
    **dict(zip(EXAMPLE_FEATURES, (1.3, 0.0, 3.0, 3.5), strict=True)),
}
_SUMS = np.array([[name in names for names in TABLE_FEATURES.values()] for name in Layout._fields])
# Of the heads that an output chunk could have, those within this share of the threshold are kept.
HEAD_THRESHOLD = 0.25
# For each string that the first stage keeps, so many go before the language model.
JOINS_TRIED = 4
CACHED_INPUTS = 5_000


class ChunkTranslator(BeamTranslator):
    @classmethod
    def build(
        cls, model: ChunkModel, chunkings: Chunkings, settings: ChunkSettings, examples: bool
    ) -> Self:
        """An untuned system, from a model and its Viterbi chunking of the training text."""
        pairs = chunkings.pairs(model.size)
        links = model.tables.alignments[best_alignments(model, *pairs)[0], : model.size]
        fertilities = (links[:, None, :] == np.arange(model.size)[:, None]).sum(axis=2)
        words = pairs.e != PAD
        proposals = learn_proposals(
            model.vocabulary,
            model["lexicon"],
            pairs.e[words],
            fertilities[words],
            np.nonzero(words)[0],
            model.size,
            settings.search,
        )
        seen = count_examples(chunkings, model.size) if examples else {}
        return cls(
            chunkings.bitext.source.words,
            target_language_model(chunkings.bitext, settings),
            model.vocabulary,
            proposals,
            {"model": model.probabilities} | seen,
            noisy_channel_weights(list(TABLE_FEATURES), COUNT_FEATURES)
            | (EXAMPLE_WEIGHTS if examples else {}),
            settings.search,
        )

    @cached_property
    def model(self) -> ChunkModel:
        return ChunkModel(self.proposals.strings.shape[2], self.vocabulary, self.tables["model"])

    def order_model(self, f: np.ndarray) -> OrderModel:
        return OrderModel(True, self._jumps, self.vocabulary.f_classes[f], np.empty(0))

    def options(self, f: np.ndarray) -> Options:
        words, parts = f.tolist(), []
        for start in range(len(words)):
            for stop in range(start + 1, min(start + self.model.size, len(words)) + 1):
                own = self._cached_options(tuple(words[start:stop]))
                parts.append(own._replace(covers=own.covers << start, entry=own.entry + start))
        return Options.joined(parts)

    @cached_property
    def _jumps(self) -> np.ndarray:
        return np.asarray(np.log(self.model["chunk_reorder"]))

    @cached_property
    def _examples(self) -> Examples | None:
        return Examples(self.tables) if "examples" in self.tables else None

    @cached_property
    def _cached_options(self) -> Callable[[tuple[int, ...]], Options]:
        return lru_cache(CACHED_INPUTS)(self._chunk_options)

    def _chunk_options(self, f: tuple[int, ...]) -> Options:
        """The options for one input chunk, as if it began the sentence."""
        size = self.model.size
        padded = f + (PAD,) * (size - len(f))
        e, rewards = self._outputs(f, padded)
        lengths = (e != PAD).sum(axis=1)
        rows, e_heads, f_heads = np.nonzero(
            (np.arange(size) < lengths[:, None])[:, :, None].repeat(len(f), axis=2)
        )
        alignments, logs = best_alignments(
            self.model,
            e[rows],
            np.tile(np.array(padded, np.int32), (len(rows), 1)),
            np.column_stack([e_heads, f_heads]),
        )
        totals = logs.sum(axis=1)
        best = np.full(len(e), -np.inf)
        np.maximum.at(best, rows, totals)
        kept = totals >= best[rows] - HEAD_THRESHOLD * self.settings.threshold
        rows, e_heads, f_heads = rows[kept], e_heads[kept], f_heads[kept]
        spurious, translated = self.model.tables.alignments[alignments[kept], size + 1 :].T
        untranslated = lengths[rows] - 1 - np.bitwise_count(translated)
        counts = [lengths[rows], np.ones(len(rows)), spurious, untranslated]
        return Options(
            np.full(len(rows), (1 << len(f)) - 1),
            e[rows],
            fluency(self.language_model.table, e)[rows],
            f_heads,
            f_heads,
            self.vocabulary.e_classes[e[rows, e_heads]],
            np.column_stack([logs[kept] @ _SUMS, *counts, rewards[rows]]).astype(np.float32),
        )

    def _outputs(
        self, f: tuple[int, ...], padded: tuple[int, ...]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The distinct output chunks to score, and their features as examples."""
        proposed = self._proposed(np.array(f))
        if self._examples:
            seen, features = self._examples.of(padded, self.settings.candidates)
        else:
            seen, features = proposed[:0], np.empty((0, 0))
        e, kinds = distinct_rows(np.concatenate([seen, proposed]))
        rewards = np.zeros((len(e), features.shape[1]))
        rewards[kinds[: len(seen)]] = features
        unknown = (e == len(self.language_model.words) - 1).sum(axis=1)
        faithful = unknown == f.count(len(self.f_words))
        return e[faithful], rewards[faithful]

    def _proposed(self, f: np.ndarray) -> np.ndarray:
        """A beam search over translations of distinct words of `f`, each with its insertions."""
        proposals, size, limit = self.proposals, self.model.size, self.settings.candidates
        e = proposals.translations[f]
        scores = proposals.translation_scores[f][:, :, None] + proposals.string_scores[e]
        best = _best(scores.ravel(), limit)
        singles, single_scores = proposals.strings[e].reshape(-1, size)[best], scores.ravel()[best]
        single_uses = 1 << best // scores[0].size
        single_lengths = (singles != PAD).sum(axis=1)
        alone = fluency(self.language_model.table, singles)
        strings, totals, uses, own = singles, single_scores, single_uses, alone
        found = [singles]
        for _ in range(1, len(f)):
            lengths = (strings != PAD).sum(axis=1)
            fits = (lengths[:, None] + single_lengths <= size) & (uses[:, None] & single_uses == 0)
            apart = np.where(fits, totals[:, None] + single_scores, -np.inf).ravel()
            left, right = np.divmod(_best(apart, JOINS_TRIED * limit), len(singles))
            shifted = np.arange(size) - lengths[left, None]
            joined = np.where(shifted < 0, strings[left], singles[right[:, None], shifted])
            # The language model says how much likelier the two parts are together than apart.
            together = fluency(self.language_model.table, joined)
            gains = totals[left] + single_scores[right] + together - own[left] - alone[right]
            best = _best(gains, limit)
            strings, totals, own = joined[best], gains[best], together[best]
            uses = uses[left[best]] | single_uses[right[best]]
            found.append(strings)
        return np.concatenate(found)


def _best(scores: np.ndarray, limit: int) -> np.ndarray:
    finite = np.flatnonzero(np.isfinite(scores))
    return finite[np.argsort(-scores[finite], kind="stable")[:limit]]
