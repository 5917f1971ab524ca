"""Source words compete for target words, and a word is about as frequent as its translation."""

import numpy as np
from scipy import special

from pictolex.lexicon.refinement.matrices import scaled
from pictolex.lexicon.refinement.usage import Usage
from pictolex.lexicon.scores import Product, Scores
from pictolex.lexicon.similarity import with_csls

HUB_NEIGHBOURS = 20
FREQUENCY_BANDS = 24
# A more frequent target is less suspect than a rarer one: several words may share it.
MORE_FREQUENT = 0.3
SLACK = 0.1
BALANCING_STEPS = 10


def hub_evidence(scores: Scores) -> Product:
    """Minus each word's mean score with its nearest words on the other side."""
    halves = with_csls(scores, HUB_NEIGHBOURS).terms["hubness"]
    assert isinstance(halves, Product)
    return scaled(halves, 2)


def frequency_evidence(source: Usage, target: Usage) -> Product:
    ours, theirs = np.log(source.frequencies), np.log(target.frequencies)
    bands = np.linspace(ours.min(), ours.max() + 1e-6, FREQUENCY_BANDS)
    nearness = np.maximum(1 - np.abs(ours[:, None] - bands) / (bands[1] - bands[0]), 0)
    excess = theirs[:, None] - bands
    penalty = np.maximum(-excess, MORE_FREQUENT * excess)
    return Product(nearness.astype(np.float32), -penalty.astype(np.float32))


def rival_bias(
    source: Usage, target: Usage, targets: np.ndarray, values: np.ndarray, weight: float
) -> np.ndarray:
    """Marks down each target by how often a word-by-word translation would overuse it.

    This is a soft Sinkhorn balancing of tokens, where a hard one of words would forbid synonyms.
    """
    bias = np.zeros(len(target))
    for _ in range(BALANCING_STEPS):
        flow = special.softmax(values + bias[targets], axis=1) * source.frequencies[:, None]
        use = np.bincount(targets.ravel(), flow.ravel(), len(target)) / target.frequencies
        bias = (bias - weight * np.log(use + SLACK)) / 2
    return bias.astype(np.float32)
