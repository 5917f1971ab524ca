"""What `model4`, `chunk3` and `chunk3+` share: all but their first stage and their order model."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from tqdm import tqdm

from pictolex.alignment.aligner import pack, unpack
from pictolex.alignment.bitext import Bitext
from pictolex.alignment.threads import map_blocks
from pictolex.config.chunks import ChunkSettings, SearchSettings
from pictolex.translation.beam.bits import MAX_WORDS
from pictolex.translation.beam.decoding import decode
from pictolex.translation.beam.options import PAD, SEARCH_FEATURES, Options, OrderModel
from pictolex.translation.beam.proposals import Proposals
from pictolex.translation.beam.vocabulary import Vocabulary
from pictolex.translation.language_model.kneser_ney import estimate
from pictolex.translation.language_model.model import LanguageModel
from pictolex.translation.tuning import Candidates, tune

Tokens = Sequence[str]
TUNING_CANDIDATES = 100


@dataclass(frozen=True)
class BeamTranslator(ABC):
    f_words: list[str]
    language_model: LanguageModel  # over the e words and then the unknown word
    vocabulary: Vocabulary
    proposals: Proposals
    tables: Mapping[str, np.ndarray]  # the subclass's own
    weights: Mapping[str, float]  # SEARCH_FEATURES, then the options' features
    settings: SearchSettings

    @abstractmethod
    def options(self, f: np.ndarray) -> Options:
        """The first stage. An option has as many unknown words as it covers."""

    @abstractmethod
    def order_model(self, f: np.ndarray) -> OrderModel: ...

    def translate(self, sentences: Sequence[Tokens], threads: int = 1) -> list[list[str]]:
        with tqdm(desc="Translating", total=len(sentences), disable=None, delay=2) as progress:

            def work(n: int, _: int) -> list[str]:
                progress.update()
                return [word for _, output in self.chunks(sentences[n]) for word in output]

            return map_blocks(work, len(sentences), threads, 1)

    def chunks(self, sentence: Tokens) -> list[tuple[list[str], list[str]]]:
        """The best translation in its parts, in order: the input words and output words of each."""
        weights, parts = np.array(list(self.weights.values())), []
        for piece in _pieces(sentence):
            best = decode(*self.first_stage(piece), self.language_model, weights, self.settings, 1)
            for cover, output in zip(best.options.covers.tolist(), best.options.words, strict=True):
                covered = [word for j, word in enumerate(piece) if cover >> j & 1]
                parts.append((covered, self._spelled(output, piece)))
        return parts

    def candidates(
        self,
        sentence: Tokens,
        first_stage: tuple[Options, OrderModel],
        weights: np.ndarray,
        count: int,
    ) -> Candidates:
        """The best translations of a sentence of 1 to MAX_WORDS words."""
        found = decode(*first_stage, self.language_model, weights, self.settings, count)
        outputs = np.split(found.options.words, found.starts[1:])
        return Candidates([self._spelled(output, sentence) for output in outputs], found.features)

    def _spelled(self, output: np.ndarray, sentence: Tokens) -> list[str]:
        known, unknown = self.language_model.words, len(self.language_model.words) - 1
        ids = output[output != PAD].tolist()
        return [known[e] if e < unknown else sentence[e - unknown] for e in ids]

    def first_stage(self, sentence: Tokens) -> tuple[Options, OrderModel]:
        f = np.array([self._f_ids.get(word, len(self.f_words)) for word in sentence], np.int32)
        options = self.options(f)
        if len(places := np.flatnonzero(f == len(self.f_words))):
            covered = np.nonzero(options.covers[:, None] >> places & 1)[1]
            words = options.words.copy()
            words[words == len(self.language_model.words) - 1] += places[covered].astype(np.int32)
            options = options._replace(words=words)
        return options, self.order_model(f)

    def tuned(
        self,
        sentences: Sequence[Tokens],
        references: Sequence[Sequence[Tokens]],
        rounds: int,
        threads: int = 1,
    ) -> Self:
        """The same system, with the weights that translate these sentences best."""
        rows = [n for n, sentence in enumerate(sentences) if 0 < len(sentence) <= MAX_WORDS]
        if not rows or not rounds:
            return self
        inputs = [(sentences[n], self.first_stage(sentences[n])) for n in rows]

        def decode_all(weights: np.ndarray) -> list[Candidates]:
            def work(n: int, _: int) -> Candidates:
                return self.candidates(*inputs[n], weights, TUNING_CANDIDATES)

            return map_blocks(work, len(inputs), threads, 1)

        start = np.array(list(self.weights.values()))
        weights = tune(decode_all, [references[n] for n in rows], start, rounds)
        return replace(self, weights=dict(zip(self.weights, weights.tolist(), strict=True)))

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        arrays = self.language_model.arrays("language_model")
        arrays |= pack("vocabulary", self.vocabulary) | pack("proposals", self.proposals)
        arrays |= {f"tables/{name}": table for name, table in self.tables.items()}
        return arrays, {
            "f_words": self.f_words,
            "e_words": self.language_model.words,
            "weights": list(self.weights.items()),
            "settings": self.settings.model_dump(),
        }

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], header: Mapping[str, Any]) -> Self:
        own = [name for name in arrays if name.startswith("tables/")]
        return cls(
            header["f_words"],
            LanguageModel.from_arrays(arrays, "language_model", header["e_words"]),
            unpack("vocabulary", Vocabulary, arrays),
            unpack("proposals", Proposals, arrays),
            {name.removeprefix("tables/"): arrays[name] for name in own},
            dict(header["weights"]),
            SearchSettings(**header["settings"]),
        )

    @cached_property
    def _f_ids(self) -> dict[str, int]:
        return {word: n for n, word in enumerate(self.f_words)}


def target_language_model(bitext: Bitext, settings: ChunkSettings) -> LanguageModel:
    text = bitext.target
    return estimate(text.tokens, text.offsets, [*text.words, ""], settings.language_model_order)


def noisy_channel_weights(tables: Sequence[str], counts: Sequence[str]) -> dict[str, float]:
    """Where tuning starts: the plain product of all probabilities."""
    return dict.fromkeys([*SEARCH_FEATURES, *tables], 1.0) | dict.fromkeys(counts, 0.0)


def _pieces(sentence: Tokens) -> Iterator[Tokens]:
    """A sentence too long for the search is cut, after punctuation where it has any."""
    start = 0
    while len(sentence) - start > MAX_WORDS:
        stops = range(start + MAX_WORDS, start, -1)
        pauses = (stop for stop in stops if not any(map(str.isalnum, sentence[stop - 1])))
        stop = next(pauses, stops[0])
        yield sentence[start:stop]
        start = stop
    if sentence:
        yield sentence[start:]
