"""Words that keep the same company, once that company is translated by the anchors."""

import numpy as np
from scipy import sparse

from pictolex.lexicon.refinement.anchors import Anchors
from pictolex.lexicon.refinement.matrices import added, principal_axes, tally
from pictolex.lexicon.refinement.usage import Usage
from pictolex.lexicon.scores import Product
from pictolex.lexicon.similarity import cosine, unit_rows

SMOOTHING = 1.0
FLATTENING = 0.75
PLACE_WIDTH = 128
TOPIC_WIDTH = 192


def concepts(
    source: Usage, target: Usage, anchors: Anchors, most: int
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """For each language, its forms and the caption's edge × what both languages can name.

    A concept is an anchored target word, along with every source word that translates to it.
    """
    translated = anchors.table.T @ source.counts[: anchors.table.shape[0]]
    support = np.minimum(translated, target.counts[: len(translated)])
    named = np.argsort(-support, kind="stable")[: min(most, np.count_nonzero(support))]
    own = tally(named, np.arange(len(named)), (len(translated), len(named)))
    return with_edge(source, anchors.table[:, named]), with_edge(target, own)


def with_edge(usage: Usage, table: sparse.csr_array) -> sparse.csr_array:
    """Extend words × concepts to all forms. The edge of a caption is a concept of its own."""
    table = table.copy()
    table.resize((usage.scenes.shape[0], table.shape[1]))
    return sparse.block_diag([table, np.ones((1, 1), np.float32)], format="csr")


def association(counts: np.ndarray) -> np.ndarray:
    """Smoothed positive PMI of each word (row) with each context, centred, at unit length."""
    popularity = counts.sum(axis=0) ** FLATTENING + 1e-3
    expected = counts.sum(axis=1, keepdims=True) * (popularity / popularity.sum())
    profiles = unit_rows(np.log(np.maximum((counts + SMOOTHING) / (expected + SMOOTHING), 1)))
    return unit_rows(profiles - profiles.mean(axis=0))


def neighbour_profiles(usage: Usage, named: sparse.csr_array) -> list[np.ndarray]:
    """For each place beside a word, its association with the concepts found there."""
    return [association((usage.lending @ (place @ named)).toarray()) for place in usage.neighbours]


def neighbour_evidence(
    source: Usage, target: Usage, named: tuple[sparse.csr_array, sparse.csr_array], anchors: Anchors
) -> Product:
    """Word order is learned: each target place is the blend of source places that predicts it."""
    ours, theirs = neighbour_profiles(source, named[0]), neighbour_profiles(target, named[1])
    blends = np.linalg.lstsq(
        np.column_stack([place[anchors.sources].ravel() for place in ours]),
        np.column_stack([place[anchors.targets].ravel() for place in theirs]),
    )[0]
    places = [
        _narrowed(sum(map(np.multiply, blend, ours)), place, PLACE_WIDTH)
        for blend, place in zip(blends.T, theirs, strict=True)
    ]
    whole = added(*places)
    return cosine(whole.source, whole.target)


def topic_evidence(
    source: Usage, target: Usage, named: tuple[sparse.csr_array, sparse.csr_array]
) -> Product:
    topics = _narrowed(_topics(source, named[0]), _topics(target, named[1]), TOPIC_WIDTH)
    return cosine(topics.source, topics.target)


def _topics(usage: Usage, named: sparse.csr_array) -> np.ndarray:
    """Association with the concepts in the same scenes, the word's own uses aside."""
    named = named[:-1]
    together = usage.scenes @ (usage.scenes.T @ named)
    itself = sparse.diags_array(usage.scenes.power(2).sum(axis=1)) @ named
    return association(np.maximum((usage.lending @ (together - itself)).toarray(), 0))


def _narrowed(source: np.ndarray, target: np.ndarray, width: int) -> Product:
    axes, _ = principal_axes(source, target, most=width)
    return Product(source @ axes, target @ axes)
