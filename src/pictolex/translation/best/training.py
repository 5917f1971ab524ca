"""Putting `best` together from real or back-translated parallel text, and tuning its weights."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pictolex.alignment.agreement import AgreementAligner
from pictolex.alignment.bitext import Bitext, Text
from pictolex.alignment.links import Links
from pictolex.config.translation import TranslationSettings
from pictolex.errors import PictolexError
from pictolex.translation.best.translator import DRAFTS, BestTranslator, Rewriter
from pictolex.translation.phrases.model import PhraseModel, weight_vector
from pictolex.translation.phrases.search import LONGEST_SENTENCE
from pictolex.translation.phrases.table import learn_table
from pictolex.translation.phrases.training import learn_target
from pictolex.translation.tuning import Candidates, Pool, tune
from pictolex.translation.unsupervised.rounds import ROUND_WEIGHTS
from pictolex.translation.unsupervised.synthetic import Synthetic

if TYPE_CHECKING:
    from pictolex.translation.neural.model import NeuralModel

log = logging.getLogger(__name__)

# Without `dev`, a text ten times this size lends this many of its pairs for tuning.
HELD_OUT = 500
# Weights fitted to fewer sentences than this are worse than the defaults.
FEWEST_TO_TUNE = 50
# For `neural.search.search`: where tuning starts, and what serves when there is none.
REWRITING_WEIGHTS = (1.0, 0.3, 0.0, 0.3, 0.3, 0.3, 0.3)
SYNTHETIC_REWRITING_WEIGHTS = (1.0, 0.2, 0.0, 0.2, 0.2, 0.2, 0.2)
# A wide search finds more fluent padding than the rounds' narrow one, so words earn less.
WIDE_SEARCH_BONUS = -0.4
# "sources" has each sentence's words, and "references" each one's lists of words.
Dev = Mapping[str, Any]


@dataclass(frozen=True)
class Recipe:
    """What training takes besides the parallel text."""

    settings: TranslationSettings
    network: "NeuralModel | None" = None
    dev: Dev | None = None
    target_text: Sequence[Sequence[str]] = ()  # more text for the language models
    arpa: Path | None = None
    threads: int = 1

    def from_parallel(self, bitext: Bitext, aligner: AgreementAligner) -> BestTranslator:
        # Phrases want denser links than those that score best against people's.
        links = replace(aligner, symmetrization="grow-diag-final-and").align(bitext, self.threads)
        linked = np.diff(links.offsets) > 0
        if not linked.any():
            raise PictolexError("No words of the parallel text could be linked; it is too short.")
        bitext, links = bitext.select(linked), links.select(linked)
        weights = weight_vector()
        if not self.dev and self.settings.tuning_rounds and len(bitext) >= 10 * HELD_OUT:
            held = np.isin(np.arange(len(bitext)), np.arange(HELD_OUT) * (len(bitext) // HELD_OUT))
            rest, lent = bitext.select(~held), bitext.select(held)
            references = [[words] for words in lent.target.sentences()]
            dev = {"sources": list(lent.source.sentences()), "references": references}
            trial = self._untuned(rest, links.select(~held), rest.target, weights)
            weights = self._tuned(trial, dev).weights
        translator = self._untuned(bitext, links, bitext.target, weights)
        return self._finished(translator, REWRITING_WEIGHTS)

    def from_synthetic(self, synthetic: Synthetic) -> BestTranslator:
        """The language models learn from `target_text` alone, since the rest is a machine's."""
        bitext, nothing = synthetic.bitext, np.zeros(0, np.int64)
        weights = weight_vector(**ROUND_WEIGHTS, words=synthetic.word_bonus + WIDE_SEARCH_BONUS)
        translator = self._untuned(bitext, synthetic.links, bitext.target.select(nothing), weights)
        translator = replace(translator, speller=synthetic.speller)
        return self._finished(translator, SYNTHETIC_REWRITING_WEIGHTS)

    def _untuned(
        self, bitext: Bitext, links: Links, fluent: Text, weights: np.ndarray
    ) -> BestTranslator:
        settings, longest = self.settings, self.settings.longest_phrase
        text = Text.from_sentences(chain(fluent.sentences(), self.target_text), fluent.words)
        target = learn_target(text, settings.language_models, self.arpa)
        table = learn_table(bitext, links, longest, self.threads)
        phrases = PhraseModel(bitext.source.words, longest, table, target)
        return BestTranslator(phrases, weights, settings.search)

    def _finished(self, translator: BestTranslator, weights: Sequence[float]) -> BestTranslator:
        if self.network:
            rewriter = Rewriter(self.network, np.array(weights), self.settings.network_beam)
            translator = replace(translator, rewriter=rewriter)
        return self._tuned(translator, self.dev) if self.dev else translator

    def _tuned(self, translator: BestTranslator, dev: Dev) -> BestTranslator:
        """First the decoder's weights, then the network's. A network that does harm is dropped."""
        source, rewriter = translator.spelt(dev["sources"]), translator.rewriter
        longest = min(LONGEST_SENTENCE, rewriter.model.longest if rewriter else LONGEST_SENTENCE)
        usable = (source.lengths > 0) & (source.lengths <= longest)
        if usable.sum() < FEWEST_TO_TUNE:
            log.warning(
                "`best` keeps its default weights: tuning needs %d sentences.", FEWEST_TO_TUNE
            )
            return translator
        source, references = source.select(usable), list(compress(dev["references"], usable))
        phrases, rounds = translator.phrases, self.settings.tuning_rounds
        options = phrases.options(source)

        def decode(weights: np.ndarray) -> list[Candidates]:
            found = phrases.decode(options, weights, translator.search, DRAFTS, self.threads)
            sentences = list(found.text.sentences())
            bounds = pairwise([*found.firsts, len(sentences)])
            return [Candidates(sentences[a:b], found.features[a:b]) for a, b in bounds]

        translator = replace(
            translator, weights=tune(decode, references, translator.weights, rounds)
        )
        plain = Pool(references).add(decode(translator.weights))
        log.info("BLEU of the phrase-based decoder on the tuning sentences: %.1f.", plain)
        if not rewriter:
            return translator
        drafts = phrases.decode(
            options, translator.weights, translator.search, DRAFTS, self.threads
        )

        def rewrite(weights: np.ndarray) -> list[Candidates]:
            return rewriter.model.rewrite(source, drafts, weights, rewriter.beam, self.threads)

        weights = tune(rewrite, references, rewriter.weights, rounds)
        rewritten = Pool(references).add(rewrite(weights))
        log.info("With the network: %.1f.", rewritten)
        tuned = replace(rewriter, weights=weights) if rewritten > plain else None
        return replace(translator, rewriter=tuned)
