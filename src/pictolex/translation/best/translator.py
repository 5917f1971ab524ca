"""Translating with `best`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from tqdm import tqdm

from pictolex.alignment.bitext import Text
from pictolex.config.translation import PhraseSearchSettings
from pictolex.translation.phrases.model import PhraseModel
from pictolex.translation.phrases.pieces import cut_into_pieces
from pictolex.translation.unsupervised.spelling import Speller

if TYPE_CHECKING:
    from pictolex.translation.neural.model import NeuralModel

DRAFTS = 100
PIECES_AT_ONCE = 1000


@dataclass(frozen=True)
class Rewriter:
    model: "NeuralModel"
    weights: np.ndarray
    beam: int


@dataclass(frozen=True)
class BestTranslator:
    phrases: PhraseModel
    weights: np.ndarray
    search: PhraseSearchSettings
    rewriter: Rewriter | None = None
    speller: Speller | None = None

    def translate(self, sentences: Sequence[Sequence[str]], threads: int = 1) -> list[list[str]]:
        pieces, owners = cut_into_pieces(self.spelt(sentences))
        translations: list[list[str]] = [[] for _ in sentences]
        found = self._translate_pieces(pieces, threads)
        progress = tqdm(found, "Translating", len(pieces), leave=False, disable=None, delay=2)
        for owner, words in zip(owners, progress, strict=True):
            translations[owner] += words
        return translations

    def spelt(self, sentences: Sequence[Sequence[str]]) -> Text:
        """The sentences as the models read them."""
        text = Text.from_sentences(sentences)
        return self.speller.respell(text) if self.speller else text

    def _translate_pieces(self, pieces: Text, threads: int) -> Iterator[list[str]]:
        remaining = pieces.sentences()
        while source := Text.from_sentences(islice(remaining, PIECES_AT_ONCE)):
            options, count = self.phrases.options(source), DRAFTS if self.rewriter else 1
            drafts = self.phrases.decode(options, self.weights, self.search, count, threads)
            best = list(drafts.text.select(drafts.firsts).sentences())
            if rewriter := self.rewriter:
                short = source.lengths <= rewriter.model.longest
                rewritten = rewriter.model.rewrite(
                    source.select(short),
                    drafts.select(short),
                    rewriter.weights,
                    rewriter.beam,
                    threads,
                )
                # The network may not drop a word that the decoder had to copy.
                for n, candidates in zip(np.flatnonzero(short).tolist(), rewritten, strict=True):
                    copied = options.copied.intersection(source.words[t] for t in source[n])
                    faithful = filter(copied.intersection(best[n]).issubset, candidates.sentences)
                    best[n] = next(faithful, best[n])
            yield from best

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        arrays, phrases = self.phrases.stored()
        arrays["weights"] = self.weights
        header: dict[str, Any] = {"phrases": phrases, "search": self.search.model_dump()}
        if self.speller:
            header["speller"] = asdict(self.speller)
        if self.rewriter:
            network, header["network"] = self.rewriter.model.stored()
            arrays |= network | {"rewriting_weights": self.rewriter.weights}
            header["beam"] = self.rewriter.beam
        return arrays, header

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], header: Mapping[str, Any]) -> Self:
        rewriter = None
        if "network" in header:
            from pictolex.translation.neural.model import NeuralModel  # torch is slow to import

            model = NeuralModel.restore(arrays, header["network"])
            rewriter = Rewriter(model, arrays["rewriting_weights"], header["beam"])
        return cls(
            PhraseModel.restore(arrays, header["phrases"]),
            arrays["weights"],
            PhraseSearchSettings(**header["search"]),
            rewriter,
            Speller(**header["speller"]) if "speller" in header else None,
        )
