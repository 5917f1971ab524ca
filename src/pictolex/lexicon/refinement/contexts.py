"""Words that keep the same company, once that company is translated by the anchors."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from scipy import sparse

from pictolex.lexicon.refinement.anchors import Anchors
from pictolex.lexicon.refinement.matrices import added, principal_axes, scaled, tally
from pictolex.lexicon.refinement.profiles import association, roots, scene_company
from pictolex.lexicon.refinement.usage import Usage
from pictolex.lexicon.scores import Product
from pictolex.lexicon.similarity import cosine

PLACE_WIDTH = 128
TOPIC_WIDTH = 192
TOPIC_TOKENS = 25_000  # topics count half in a corpus of this size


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
    return _with_relatives(source, anchors.table[:, named]), _with_relatives(target, own)


def _with_relatives(usage: Usage, table: sparse.csr_array) -> sparse.csr_array:
    """A form that is no anchor stands for the concepts of its relatives."""
    inherited = usage.kinship[: table.shape[0]].T @ table
    own = with_edge(usage, table)[:-1, :-1]
    room = np.maximum(1 - own.sum(axis=1), 0) / np.maximum(inherited.sum(axis=1), 1)
    return with_edge(usage, own + sparse.diags_array(room) @ inherited)


def with_edge(usage: Usage, table: sparse.csr_array) -> sparse.csr_array:
    """Extend words × concepts to all forms. The edge of a caption is a concept of its own."""
    table = table.copy()
    table.resize((usage.scenes.shape[0], table.shape[1]))
    return sparse.block_diag([table, np.ones((1, 1), np.float32)], format="csr")


def neighbour_profiles(usage: Usage, named: sparse.csr_array) -> Iterator[np.ndarray]:
    """For each place beside a word, its association with the concepts found there."""
    return (roots((usage.lending @ (place @ named)).toarray()) for place in usage.neighbours)


def neighbour_evidence(
    source: Usage, target: Usage, named: tuple[sparse.csr_array, sparse.csr_array], anchors: Anchors
) -> Product:
    """Word order is learned: each target place is the blend of source places that predicts it."""
    ours = list(neighbour_profiles(source, named[0]))
    anchored = np.array([place[anchors.sources].ravel() for place in ours], np.float64)
    inverse = np.linalg.pinv(anchored @ anchored.T)

    def matched(theirs: np.ndarray) -> Product:
        blend = (inverse @ (anchored @ theirs[anchors.targets].ravel())).astype(np.float32)
        return _narrowed(reduce(np.add, map(np.multiply, blend, ours)), theirs, PLACE_WIDTH)

    whole = added(*map(matched, neighbour_profiles(target, named[1])))
    return cosine(whole.source, whole.target)


def topic_evidence(
    source: Usage, target: Usage, named: tuple[sparse.csr_array, sparse.csr_array]
) -> Product:
    """Weaker in a small corpus, where most words meet by chance."""
    topics = _narrowed(_topics(source, named[0]), _topics(target, named[1]), TOPIC_WIDTH)
    tokens = min(source.tokens, target.tokens)
    return scaled(cosine(topics.source, topics.target), tokens / (tokens + TOPIC_TOKENS))


def _topics(usage: Usage, named: sparse.csr_array) -> np.ndarray:
    return association((usage.lending @ scene_company(usage.scenes, named[:-1])).toarray())


def _narrowed(source: np.ndarray, target: np.ndarray, width: int) -> Product:
    axes, _ = principal_axes(source, target, most=width)
    return Product(source @ axes, target @ axes)
