"""From counts of a word's contexts to a vector that can be compared by cosine."""

import numpy as np
from scipy import sparse

from pictolex.lexicon.similarity import unit_rows

SMOOTHING = 1.5
FLATTENING = 0.75
RARITY = 0.22


def association(counts: np.ndarray) -> np.ndarray:
    """Smoothed positive PMI of each word (row) with each context."""
    popularity = counts.sum(axis=0) ** FLATTENING + 1e-3
    expected = counts.sum(axis=1, keepdims=True) * (popularity / popularity.sum())
    return _centred(np.log(np.maximum((counts + SMOOTHING) / (expected + SMOOTHING), 1)))


def roots(counts: np.ndarray) -> np.ndarray:
    """Unlike PMI, roots keep the frequent contexts, which are the ones that tell grammar."""
    return _centred(np.sqrt(counts) / (counts.sum(axis=0) + 1) ** RARITY)


def scene_company(scenes: sparse.csr_array, contexts: sparse.csr_array) -> sparse.csr_array:
    """How often each form shares a scene with each context, its own uses aside.

    `scenes` is forms × scenes, and `contexts` is forms × contexts.
    """
    together = scenes @ (scenes.T @ contexts)
    itself = sparse.diags_array(scenes.power(2).sum(axis=1)) @ contexts
    return sparse.csr_array((together - itself).maximum(0))


def _centred(profiles: np.ndarray) -> np.ndarray:
    profiles = unit_rows(profiles)
    return unit_rows(profiles - profiles.mean(axis=0))
