"""Grammar: which endings, word classes and lengths go together in the anchor pairs.

Each language describes its words on its own, and canonical correlation links the two descriptions.
This is what picks `dogs` over `dog` for `Hunde`, whatever the word order or the script.
"""

from collections import Counter

import numpy as np
from scipy import sparse

from pictolex.lexicon.refinement.anchors import Anchors
from pictolex.lexicon.refinement.contexts import with_edge
from pictolex.lexicon.refinement.matrices import principal_axes, scaled
from pictolex.lexicon.refinement.profiles import roots
from pictolex.lexicon.refinement.usage import Usage
from pictolex.lexicon.scores import Product
from pictolex.lexicon.similarity import cosine, unit_rows

FRAME_WORDS = 300
CLASS_WIDTH = 60
CLASS_WEIGHT = 3.0
ENDINGS = 60
RIDGE = 0.5


def describe_forms(usage: Usage) -> np.ndarray:
    """Each word's class, by the frequent words beside this very form, and its ending."""
    frame = with_edge(usage, sparse.eye_array(len(usage), FRAME_WORDS, dtype=np.float32).tocsr())
    places = np.hstack([roots((p[: len(usage)] @ frame).toarray()) for p in usage.neighbours])
    axes, variances = principal_axes(places, most=CLASS_WIDTH)
    classes = unit_rows(places @ (axes / variances**0.25))
    counts = Counter(word[-n:] for word in usage.words for n in (1, 2, 3) if len(word) > n + 1)
    endings = [np.char.endswith(usage.words, ending) for ending, _ in counts.most_common(ENDINGS)]
    return np.column_stack([CLASS_WEIGHT * classes, *endings]).astype(np.float32)


def form_evidence(source: np.ndarray, target: np.ndarray, anchors: Anchors) -> Product:
    """Counts for as much as it predicts the anchors, which is less where grammars differ."""
    source, target = _whitened(source, anchors.sources), _whitened(target, anchors.targets)
    ours, theirs = source[anchors.sources], target[anchors.targets]
    covariance = ours.T @ theirs / len(ours)
    predicted = source @ covariance
    # An anchor's own pair is taken out of its prediction, or a mistake would confirm itself.
    predicted[anchors.sources] -= np.vecdot(ours, ours)[:, None] * theirs / len(ours)
    _, correlations, axes = np.linalg.svd(covariance, full_matrices=False)
    alike = cosine(predicted @ axes.T * correlations, target @ axes.T * correlations**2)
    agreement = np.vecdot(alike.source[anchors.sources], alike.target[anchors.targets]).mean()
    return scaled(alike, max(agreement, 0))


def _whitened(descriptions: np.ndarray, anchored: np.ndarray) -> np.ndarray:
    centred = descriptions - descriptions[anchored].mean(axis=0)
    axes, variances = principal_axes(centred[anchored], most=centred.shape[1])
    ridge = RIDGE * variances.sum() / max(centred.shape[1], 1)
    return np.asarray(centred @ (axes / np.sqrt(variances + ridge)))


def length_evidence(source: Usage, target: Usage, anchors: Anchors) -> Product:
    """The log likelihood ratio of two lengths, if they correlate as those of the anchors do."""
    x, y = _log_lengths(source, anchors.sources), _log_lengths(target, anchors.targets)
    r = np.clip(np.mean(x[anchors.sources] * y[anchors.targets]), 0, 0.8)
    return Product(
        np.column_stack([r * x, np.ones_like(x), -((r * x) ** 2) / 2]) / (1 - r**2),
        np.column_stack([y, -((r * y) ** 2) / 2, np.ones_like(y)]),
    )


def _log_lengths(usage: Usage, anchored: np.ndarray) -> np.ndarray:
    lengths = np.log([len(word) for word in usage.words], dtype=np.float32)
    standard = (lengths - lengths[anchored].mean()) / (lengths[anchored].std() + 0.01)
    return np.asarray(standard.clip(-3, 3))
