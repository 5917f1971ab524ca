"""Refines a finished run's corpora again, changed in some way, and scores the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import special

from pictolex.captioner.words import WordVectors
from pictolex.config.refinement import RefinementSettings
from pictolex.corpus.tables import Corpus
from pictolex.corpus.word_pairs import WordPair
from pictolex.evaluation.gold import read_gold
from pictolex.explore.run_folder import RunFolder
from pictolex.lexicon.refinement.confidence import JUDGED_WORDS, confidence_for
from pictolex.lexicon.refinement.learning import refine
from pictolex.lexicon.table import best_candidates
from pictolex.vision.features import FeatureCache, photos_of


@dataclass(frozen=True)
class Outcome:
    right: np.ndarray  # for each test word that is in the vocabulary with a translation
    confidence: np.ndarray
    expected: float  # the verdict's figure
    loss: float  # minus the log of the gold words' softmax share: steadier than P@1

    @property
    def precision(self) -> float:
        return 100 * float(self.right.mean())

    def most_confident(self, share: float) -> float:
        order = np.argsort(-self.confidence, kind="stable")
        return 100 * float(self.right[order[: int(np.ceil(share * len(order)))]].mean())


@dataclass(frozen=True)
class Trial:
    run: RunFolder
    codes: tuple[str, str]
    corpora: tuple[Corpus, Corpus]
    gold: dict[str, set[str]]
    vectors: tuple[WordVectors, WordVectors] | None = None

    @classmethod
    def of(cls, run: RunFolder, name: str) -> "Trial":
        """`quick` on a pair, scored on its first gold dictionary."""
        pair = run.pair(name)
        codes = pair.source, pair.target
        source, target = (
            Corpus.load(run.language(code, "captions"), run.language(code, "vocabulary"))
            for code in codes
        )
        gold = read_gold(pair.gold[0][1], *run.tokenized_sides(pair))
        return cls(run, codes, (source, target), gold)

    def with_captioner(self) -> "Trial":
        """The same for `refined`."""
        source, target = (WordVectors.load(self.run.language(c, "words")) for c in self.codes)
        return replace(self, vectors=(source, target))

    def with_captions(self, source: pa.Table, target: pa.Table) -> "Trial":
        """`quick` on other training captions, with vocabularies of their own."""
        corpora = []
        for code, captions in zip(self.codes, (source, target), strict=True):
            counts = Counter(word for tokens in captions["tokens"].to_pylist() for word in tokens)
            least = self.run.settings.languages[code].min_count
            words = sorted((w for w in counts if counts[w] >= least), key=lambda w: (-counts[w], w))
            corpora.append(Corpus(captions, words, np.array([counts[word] for word in words])))
        return replace(self, corpora=tuple(corpora), vectors=None)

    def outcome(self, known: Sequence[WordPair] = (), **settings: Any) -> Outcome:
        run = self.run.settings
        cache = FeatureCache(run.encoder, run.cache_dir)
        features = tuple(
            cache.pooled(photos_of(corpus, run.languages[code].images))
            for code, corpus in zip(self.codes, self.corpora, strict=True)
        )
        scores = refine(self.corpora, features, RefinementSettings(**settings), self.vectors, known)
        targets, values = best_candidates(scores)
        confidence = confidence_for(scores, *self.corpora)(targets, values)[:, 0]
        sources, words = scores.source_words, scores.target_words
        tested = [i for i, w in enumerate(sources) if not self.gold.get(w, set()).isdisjoint(words)]
        right = [words[targets[i, 0]] in self.gold[sources[i]] for i in tested]
        shares = special.softmax(scores.rows(np.array(tested)), axis=1)
        gold = np.array([[word in self.gold[sources[i]] for word in words] for i in tested])
        loss = -np.log((shares * gold).sum(axis=1) + 0.02).mean()
        return Outcome(np.array(right), confidence[tested], confidence[:JUDGED_WORDS].mean(), loss)


def row(*cells: Any) -> None:
    """A row of a Markdown table."""
    shown = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)
