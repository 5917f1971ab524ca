"""One round: from the anchors so far to a score for every pair."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pictolex.captioner.words import WordVectors
from pictolex.config.refinement import RefinementSettings
from pictolex.corpus.tables import Corpus
from pictolex.corpus.word_pairs import WordPair
from pictolex.lexicon.refinement.anchors import Anchors
from pictolex.lexicon.refinement.competition import frequency_evidence, hub_evidence, rival_bias
from pictolex.lexicon.refinement.contexts import concepts, neighbour_evidence, topic_evidence
from pictolex.lexicon.refinement.forms import describe_forms, form_evidence, length_evidence
from pictolex.lexicon.refinement.known import known_evidence
from pictolex.lexicon.refinement.matrices import added, scaled, tally, target_bias
from pictolex.lexicon.refinement.photos import photo_evidence
from pictolex.lexicon.refinement.shared_photos import SharedPhotos
from pictolex.lexicon.refinement.spelling import Correspondence, Spellings
from pictolex.lexicon.refinement.usage import Usage
from pictolex.lexicon.scores import Entries, Product, Scores, Term
from pictolex.lexicon.similarity import cosine
from pictolex.lexicon.table import CANDIDATES, top_k
from pictolex.vision.features import Features

SHORTLIST = 100
LOOK_ALIKE_BONUS = 10.0  # only for a place on the shortlist


class Round(NamedTuple):
    scores: Scores
    targets: np.ndarray  # each source word's best, best first
    values: np.ndarray


@dataclass(frozen=True)
class Scorer:
    """Holds whatever does not depend on the anchors."""

    source: Usage
    target: Usage
    settings: RefinementSettings
    priors: dict[str, Product]
    forms: tuple[np.ndarray, np.ndarray]
    spellings: tuple[Spellings, Spellings]
    shared: SharedPhotos | None
    known: sparse.csr_array

    @classmethod
    def of(
        cls,
        corpora: tuple[Corpus, Corpus],
        features: Features,
        settings: RefinementSettings,
        vectors: tuple[WordVectors, WordVectors] | None,
        known: Sequence[WordPair],
    ) -> "Scorer":
        source, target = (Usage.of(corpus, settings.relatives) for corpus in corpora)
        weights = settings.weights
        priors = {"visual": scaled(photo_evidence(source, target, features), weights.photos)}
        if vectors:
            localized = cosine(vectors[0].visual, vectors[1].visual)
            linguistic = cosine(vectors[0].linguistic, vectors[1].linguistic)
            priors["visual"] = added(priors["visual"], scaled(localized, weights.localized))
            priors["linguistic"] = scaled(linguistic, weights.linguistic)
        return cls(
            source,
            target,
            settings,
            priors,
            (describe_forms(source), describe_forms(target)),
            (Spellings.of(source.words), Spellings.of(target.words)),
            SharedPhotos.find(corpora, source, target),
            known_evidence(known, source.words, target.words),
        )

    def most_frequent(self, size: int) -> "Scorer":
        return replace(
            self,
            source=self.source.most_frequent(size),
            target=self.target.most_frequent(size),
            priors={n: Product(p.source[:size], p.target[:size]) for n, p in self.priors.items()},
            forms=(self.forms[0][:size], self.forms[1][:size]),
            known=self.known[:size, :size],
        )

    def score(self, anchors: Anchors | None) -> Round:
        source, target, weights = self.source, self.target, self.settings.weights
        terms: dict[str, Term] = {**self.priors, **(self._learned(anchors) if anchors else {})}
        terms["competition"] = competition = added(
            scaled(hub_evidence(self._scores(terms)), weights.hubness),
            scaled(frequency_evidence(source, target), weights.frequency),
        )
        if self.known.nnz:
            terms["known"] = Entries(self.known)

        letters = Correspondence.learn(*self.spellings, anchors)
        targets, values = self._shortlist(self._scores(terms), letters)
        pairs = np.arange(len(source)).repeat(targets.shape[1]), targets.ravel()
        costly = {"spelling": weights.spelling * letters.likeness(*pairs)}
        if self.shared:
            costly["shared"] = weights.shared_photos * self.shared.evidence(targets).ravel()
        for name, evidence in costly.items():
            terms[name] = Entries(tally(*pairs, (len(source), len(target)), evidence))
            values = values + evidence.reshape(values.shape)

        bias = rival_bias(source, target, targets, values, weights.rivals)
        terms["competition"] = added(competition, target_bias(len(source), bias))
        order, values = top_k(values + bias[targets], CANDIDATES)
        return Round(self._scores(terms), np.take_along_axis(targets, order, axis=1), values)

    def _learned(self, anchors: Anchors) -> dict[str, Product]:
        source, target, weights = self.source, self.target, self.settings.weights
        named = concepts(source, target, anchors, self.settings.context_words)
        return {
            "context": added(
                scaled(neighbour_evidence(source, target, named, anchors), weights.neighbours),
                scaled(topic_evidence(source, target, named), weights.topic),
            ),
            "form": added(
                scaled(form_evidence(*self.forms, anchors), weights.form),
                scaled(length_evidence(source, target, anchors), weights.length),
            ),
        }

    def _shortlist(self, scores: Scores, letters: Correspondence) -> tuple[np.ndarray, np.ndarray]:
        """The targets worth the costlier evidence, and their scores so far."""
        targets, values = [], []
        for words, rows in scores.row_blocks():
            hope = letters.look_alikes(words, len(self.target))
            hope *= LOOK_ALIKE_BONUS * self.settings.weights.spelling
            targets.append(top_k(rows + hope, SHORTLIST)[0])
            values.append(np.take_along_axis(rows, targets[-1], axis=1))
        return np.concatenate(targets), np.concatenate(values)

    def _scores(self, terms: dict[str, Term]) -> Scores:
        return Scores(self.source.words, self.target.words, terms)
