"""The self-learning loop: score every pair, trust the surest, learn from them, and score again."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from tqdm import tqdm

from pictolex.config.refinement import RefinementSettings
from pictolex.corpus.tables import Corpus
from pictolex.lexicon.refinement.anchors import Anchors, choose_anchors
from pictolex.lexicon.refinement.competition import frequency_evidence, rival_bias
from pictolex.lexicon.refinement.contexts import concepts, neighbour_evidence, topic_evidence
from pictolex.lexicon.refinement.forms import describe_forms, form_evidence, length_evidence
from pictolex.lexicon.refinement.matrices import added, scaled, target_bias
from pictolex.lexicon.refinement.photos import photo_evidence
from pictolex.lexicon.refinement.spelling import spelling_evidence
from pictolex.lexicon.refinement.usage import Usage
from pictolex.lexicon.scores import Entries, Product, Scores, Term
from pictolex.lexicon.similarity import with_csls
from pictolex.lexicon.table import best_candidates

ANCHOR_SHARES = (0.15, 0.5)  # of the learning words, in the first round and in the last
HUB_NEIGHBOURS = 10


def refine(
    corpora: tuple[Corpus, Corpus],
    features: tuple[np.ndarray, np.ndarray],
    settings: RefinementSettings,
) -> Scores:
    """`corpora` and `features` are the source's and the target's; a row of features is a photo."""
    source, target = (Usage.of(corpus, settings.relatives) for corpus in corpora)
    weights = settings.weights
    whole = _Learner(
        source,
        target,
        settings,
        {"visual": scaled(photo_evidence(source, target, features), weights.photos)},
        {"spelling": spelling_evidence(source.words, target.words) * weights.spelling},
        (describe_forms(source), describe_forms(target)),
    )
    learner = whole.most_frequent(settings.learning_words)
    anchors = None
    for share in tqdm(np.linspace(*ANCHOR_SHARES, settings.rounds), "Refining", disable=None):
        _, targets, values = learner.score(anchors)
        anchors = choose_anchors(learner.source, targets, values, share)
    return whole.score(anchors)[0]


@dataclass(frozen=True)
class _Learner:
    source: Usage
    target: Usage
    settings: RefinementSettings
    likeness: dict[str, Product]  # evidence that needs no anchors
    entries: dict[str, sparse.csr_array]  # the same, for a few pairs
    forms: tuple[np.ndarray, np.ndarray]

    def most_frequent(self, size: int) -> "_Learner":
        return _Learner(
            self.source.most_frequent(size),
            self.target.most_frequent(size),
            self.settings,
            {name: Product(p.source[:size], p.target[:size]) for name, p in self.likeness.items()},
            {name: matrix[:size, :size] for name, matrix in self.entries.items()},
            (self.forms[0][:size], self.forms[1][:size]),
        )

    def score(self, anchors: Anchors | None) -> tuple[Scores, np.ndarray, np.ndarray]:
        """The scores, with each source word's best targets and their values."""
        source, target, weights = self.source, self.target, self.settings.weights
        terms: dict[str, Term] = {**self.likeness, **(self._learned(anchors) if anchors else {})}
        hubness = with_csls(self._scores(terms), HUB_NEIGHBOURS).terms["hubness"]
        assert isinstance(hubness, Product)
        competition = added(
            scaled(hubness, 2 * weights.hubness),
            scaled(frequency_evidence(source, target), weights.frequency),
        )
        terms |= {name: Entries(matrix) for name, matrix in self.entries.items()}
        targets, values = best_candidates(self._scores(terms | {"competition": competition}))
        bias = rival_bias(source, target, targets, values, weights.rivals)
        terms["competition"] = added(competition, target_bias(len(source), bias))
        values = values + bias[targets]
        order = np.argsort(-values, axis=1, kind="stable")
        ranked = (np.take_along_axis(array, order, axis=1) for array in (targets, values))
        return self._scores(terms), next(ranked), next(ranked)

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

    def _scores(self, terms: dict[str, Term]) -> Scores:
        return Scores(self.source.words, self.target.words, terms)
