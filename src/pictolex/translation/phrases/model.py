"""A phrase table and two language models, joined log-linearly."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from pictolex.alignment.bitext import Text, offsets_of, take_runs
from pictolex.config.translation import PhraseSearchSettings
from pictolex.translation.phrases.extraction import MONOTONE, ORIENTATIONS
from pictolex.translation.phrases.index import ABSENT, find_phrases
from pictolex.translation.phrases.paths import Paths, best_paths
from pictolex.translation.phrases.search import NONE, OPTION, Space
from pictolex.translation.phrases.table import FEATURES, PhraseTable, best_of_groups
from pictolex.translation.phrases.target import TargetModels

_TURNS = ("monotone", "swap", "right", "left")
# Where tuning starts. An option's own features come first, in the order of `Options.features`.
WEIGHTS = {
    **dict(zip(FEATURES, (0.2, 0.2, 0.1, 0.1, 0.0, 0.0, -0.5), strict=True)),
    "phrases": 0.0,
    "words": 1.0,
    **{f"{side}_{turn}": 0.25 for side in ("own", "next") for turn in _TURNS},
    "jumps": -0.02,
    "word_model": 0.35,
    "class_model": 0.2,
}
_OWN = len(FEATURES) + 2
# A word with no entry is copied. Its features let a longer phrase that holds it do better.
_COPIED = (-5.0, -5.0, -5.0, -5.0, 0.0, 0.0, 1.0)
_COPIED_ORIENTATIONS = np.log([0.7, 0.1, 0.1, 0.1])


def weight_vector(**changes: float) -> np.ndarray:
    return np.array(list((WEIGHTS | changes).values()))


@dataclass(frozen=True)
class Options:
    """The part of a table that one text needs."""

    source: Text
    groups: np.ndarray  # source position × length less one: the group of rows, or NONE
    owners: np.ndarray  # each row's group
    targets: Text  # each row's translation; the copied words follow the model's own
    features: np.ndarray
    orientations: np.ndarray
    unanchored: np.ndarray  # rows × 2: the language models' scores with no context
    copied: frozenset[str]  # the source words that the table lacks


@dataclass(frozen=True)
class Translations:
    """Each sentence's translations, best first."""

    text: Text
    sentences: np.ndarray  # what each one translates
    scores: np.ndarray
    features: np.ndarray

    @property
    def firsts(self) -> np.ndarray:
        """The row of each sentence's best translation."""
        return np.flatnonzero(np.diff(self.sentences, prepend=-1))

    def select(self, wanted: np.ndarray) -> "Translations":
        """Those of the sentences that a mask picks."""
        rows = wanted[self.sentences]
        sentences = (np.cumsum(wanted) - 1)[self.sentences[rows]]
        return Translations(
            self.text.select(rows), sentences, self.scores[rows], self.features[rows]
        )


@dataclass(frozen=True)
class PhraseModel:
    source_words: list[str]
    longest: int
    table: PhraseTable
    target: TargetModels

    @cached_property
    def _source_ids(self) -> dict[str, int]:
        return {word: n for n, word in enumerate(self.source_words)}

    def options(self, source: Text) -> Options:
        """No sentence may be empty, or longer than `search.LONGEST_SENTENCE`."""
        table, unknown = self.table, len(self.source_words)
        ids = np.array([self._source_ids.get(word, unknown) for word in source.words], np.int32)
        renumbered = Text(self.source_words, ids[source.tokens], source.offsets)
        phrases = find_phrases(renumbered, self.longest, table.keys)
        known = (phrases != ABSENT) & (table.starts[phrases + 1] > table.starts[phrases])
        groups = np.full(phrases.shape, NONE, np.int32)
        needed, groups[known] = np.unique(phrases[known], return_inverse=True)
        copied, which = np.unique(source.tokens[~known[:, 0]], return_inverse=True)
        groups[~known[:, 0], 0] = len(needed) + which
        rows, starts = take_runs(table.starts, needed)
        listed = Text(self.target.words, table.tokens, table.offsets).select(rows)
        copied_words = [source.words[word] for word in copied]
        copies = self.target.numbered(copied_words)
        lengths = np.concatenate([listed.lengths, copies.lengths])
        targets = Text(copies.words, np.r_[listed.tokens, copies.tokens], offsets_of(lengths))
        features = np.ones((len(targets), _OWN), np.float32)
        features[: len(rows), :-2], features[len(rows) :, :-2] = table.features[rows], _COPIED
        features[:, -1] = lengths
        orientations = np.empty((len(targets), 2, ORIENTATIONS), np.float32)
        orientations[: len(rows)] = table.orientations[rows]
        orientations[len(rows) :] = _COPIED_ORIENTATIONS
        sizes = np.r_[np.diff(starts), np.ones(len(copied), np.int64)]
        owners = np.repeat(np.arange(len(sizes)), sizes)
        unanchored = self.target.score(targets, whole=False)
        return Options(
            source,
            groups,
            owners,
            targets,
            features,
            orientations,
            unanchored,
            frozenset(copied_words),
        )

    def decode(
        self,
        options: Options,
        weights: np.ndarray,
        settings: PhraseSearchSettings,
        count: int = 1,
        threads: int = 1,
    ) -> Translations:
        """Up to `count` distinct translations of each sentence."""
        scores = np.einsum("rf,f->r", options.features, weights[:_OWN].astype(np.float32))
        estimates = scores + np.einsum("rf,f->r", options.unanchored, weights[-2:])
        rows = best_of_groups(options.owners, estimates, settings.options)
        chosen = np.empty(len(rows), OPTION)
        chosen["score"], chosen["estimate"] = scores[rows], estimates[rows]
        chosen["first"] = options.targets.offsets[rows]
        chosen["stop"] = options.targets.offsets[rows + 1]
        turn_weights = weights[_OWN:-3].reshape(2, ORIENTATIONS).astype(np.float32)
        word_model, class_model = self.target.word_model, self.target.class_model
        space = Space(
            options.groups,
            offsets_of(np.bincount(options.owners[rows])),
            chosen,
            options.orientations[rows] * turn_weights,
            *self.target.ids(options.targets.tokens),
            word_model.table,
            class_model.table,
            word_model.start,
            class_model.start,
            word_weight=float(weights[-2]),
            class_weight=float(weights[-1]),
            jump_weight=float(weights[-3]),
            window=settings.window,
            beam=settings.beam,
            tries=settings.tries,
        )
        paths = best_paths(space, options.source.offsets, count, threads)
        rows = rows[paths.steps["option"]]
        pieces = options.targets.select(rows)
        text = Text(pieces.words, pieces.tokens, pieces.offsets[paths.offsets])
        features = np.hstack([_path_features(options, paths, rows), self.target.score(text)])
        return Translations(text, paths.sentences, paths.scores, features)

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        arrays = {f"table/{f.name}": getattr(self.table, f.name) for f in fields(PhraseTable)}
        header = {"source": self.source_words, "target": self.target.words, "longest": self.longest}
        return arrays | self.target.arrays(), header

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], header: Mapping[str, Any]) -> "PhraseModel":
        table = PhraseTable(*(arrays[f"table/{field.name}"] for field in fields(PhraseTable)))
        target = TargetModels.from_arrays(arrays, header["target"])
        return cls(header["source"], header["longest"], table, target)


def _path_features(options: Options, paths: Paths, rows: np.ndarray) -> np.ndarray:
    """All but the language models' features. `rows` has each step's option."""
    steps, first, last = paths.steps, paths.offsets[:-1], paths.offsets[1:] - 1
    own = steps["orientation"]
    following, previous_end = np.roll(own, -1), np.roll(steps["end"], 1)
    following[last], previous_end[first] = MONOTONE, 0
    features = np.zeros((len(steps), len(WEIGHTS) - 2), np.float32)
    features[:, :_OWN] = options.features[rows]
    for side, turns in enumerate([own, following]):
        columns = _OWN + side * ORIENTATIONS + turns
        features[np.arange(len(steps)), columns] = options.orientations[rows, side, turns]
    features[:, -1] = np.abs(steps["start"] - previous_end)
    features[last, -1] += options.source.lengths[paths.sentences] - steps["end"][last]
    return np.add.reduceat(features, first)
