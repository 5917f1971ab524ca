"""Back-translation (Lample et al. 2018): translate each language's text, and learn from the result.

The language models pick among the lexicon's candidates and put them in order. Aligning what they
wrote gives phrases, word order and better word choices for the next round.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from tqdm import trange

from pictolex.alignment.agreement import align_best
from pictolex.alignment.bitext import Bitext, Text, offsets_of
from pictolex.config.alignment import FAST
from pictolex.config.translation import (
    BackTranslationSettings,
    PhraseSearchSettings,
    TargetSettings,
)
from pictolex.lexicon.scores import Scores
from pictolex.translation.phrases.model import WEIGHTS, PhraseModel, weight_vector
from pictolex.translation.phrases.pieces import cut_into_pieces
from pictolex.translation.phrases.table import learn_table
from pictolex.translation.phrases.training import learn_target
from pictolex.translation.unsupervised.seed import both_seeds
from pictolex.translation.unsupervised.spelling import Speller
from pictolex.translation.unsupervised.synthetic import Synthetic

# Nothing can be tuned without references, so these are the same for all languages.
SEED_WEIGHTS = {
    "direct": 0.75,
    "inverse": 0.3,
    "word_model": 0.5,
    "class_model": 0.1,
    "jumps": -0.5,
}
ROUND_WEIGHTS = {
    **{name: 0.15 for name in WEIGHTS if name.startswith(("own_", "next_"))},
    "direct": 0.4,
    "inverse": 0.15,
    "jumps": -0.12,
}
LANGUAGE_MODELS = TargetSettings(order=4, classes=100, class_order=6)
BALANCING_SENTENCES = 300


def back_translate(
    source: Text,
    target: Text,
    lexicon: Scores,
    settings: BackTranslationSettings,
    seed: int = 0,
    threads: int = 1,
) -> Synthetic:
    """`source` and `target` are each language's own text. The source is respelt."""
    speller = Speller.learn(source, lexicon.source_words, target.words)
    source = speller.respell(source)
    listed = [*lexicon.source_words, *lexicon.target_words, *source.words, *target.words]
    words = list(dict.fromkeys(listed))
    texts = [text.recoded(words) for text in (source, target)]
    fluency = [learn_target(text, LANGUAGE_MODELS) for text in reversed(texts)]
    seeds = both_seeds(lexicon)
    models = [
        PhraseModel(own.source_words, 1, own.table(other), target_models)
        for own, other, target_models in zip(seeds, reversed(texts), fluency, strict=True)
    ]
    # A word that a round's sample lacks keeps the lexicon's translation.
    entries = list(dict.fromkeys(seeds[0].pairs() + [pair[::-1] for pair in seeds[1].pairs()]))
    listed_sides = [Text.from_sentences(([e[side]] for e in entries), words) for side in (0, 1)]
    texts = [cut_into_pieces(text)[0] for text in texts]
    random, weights = np.random.default_rng(seed), SEED_WEIGHTS
    search = PhraseSearchSettings(beam=8, tries=50, options=10, window=settings.window)
    for done in trange(1, settings.rounds + 1, desc="Back-translating"):
        size = settings.last_sentences if done == settings.rounds else settings.sentences
        samples = [text.select(random.permutation(len(text))[:size]) for text in texts]
        decoders = [_Decoder(model, weights, search, threads) for model in models]
        bonus = _balanced_bonus(decoders, samples)
        forward, backward = (d.translate(s, bonus) for d, s in zip(decoders, samples, strict=True))
        bitext = Bitext(
            _joined([samples[0], backward, listed_sides[0]]),
            _joined([forward, samples[1], listed_sides[1]]),
        )
        origins = np.repeat(np.arange(3, dtype=np.int8), [*map(len, samples), len(entries)])
        whole = (bitext.source.lengths > 0) & (bitext.target.lengths > 0)
        bitext, origins = bitext.select(whole), origins[whole]
        compact = Bitext(_without_unused(bitext.source), _without_unused(bitext.target))
        links = align_best(compact, FAST, threads, symmetrization="grow-diag-final-and")
        if done < settings.rounds:
            longest, weights = settings.longest_phrase, ROUND_WEIGHTS
            directions = (bitext, links), (bitext.swapped(), links.swapped())
            models = [
                PhraseModel(words, longest, learn_table(*aligned, longest, threads), target_models)
                for aligned, target_models in zip(directions, fluency, strict=True)
            ]
    return Synthetic(bitext, links, origins, bonus, speller)


@dataclass(frozen=True)
class _Decoder:
    model: PhraseModel
    weights: dict[str, float]
    search: PhraseSearchSettings
    threads: int

    def translate(self, text: Text, word_bonus: float) -> Text:
        weights = weight_vector(**self.weights, words=word_bonus)
        return self.model.decode(
            self.model.options(text), weights, self.search, 1, self.threads
        ).text


def _balanced_bonus(decoders: Sequence[_Decoder], texts: Sequence[Text]) -> float:
    """The reward for a word at which one direction lengthens text as much as the other shortens it.

    With any other, sentences would grow or shrink round after round.
    """
    texts = [text.select(np.arange(min(len(text), BALANCING_SENTENCES))) for text in texts]
    bonuses = 0.0, 1.0, 2.0
    growth = [
        sum(
            np.log((len(decoder.translate(text, bonus).tokens) + 1) / (len(text.tokens) + 1))
            for decoder, text in zip(decoders, texts, strict=True)
        )
        for bonus in bonuses
    ]
    return float(np.interp(0, np.maximum.accumulate(growth), bonuses))


def _without_unused(text: Text) -> Text:
    used = text.counts > 0
    tokens = (np.cumsum(used, dtype=np.int32) - 1)[text.tokens]
    return Text(list(compress(text.words, used)), tokens, text.offsets)


def _joined(texts: Sequence[Text]) -> Text:
    tokens = np.concatenate([text.tokens for text in texts])
    return Text(texts[0].words, tokens, offsets_of(np.concatenate([t.lengths for t in texts])))
