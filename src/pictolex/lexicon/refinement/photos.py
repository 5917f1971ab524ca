"""The visual prior: a word is the mean of the photos that it describes."""

import numpy as np

from pictolex.lexicon.refinement.matrices import principal_axes
from pictolex.lexicon.refinement.usage import Usage
from pictolex.lexicon.scores import Product
from pictolex.lexicon.similarity import cosine, unit_rows

WIDTH = 384
WHITENING = 0.33  # 0.5 would give every direction the same variance


def whitened(source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both languages' features, spread out so that no few directions rule their cosines.

    Each side has its own mean taken off: a difference between two collections is no evidence.
    """
    sides = [unit_rows(np.copysign(np.sqrt(np.abs(side)), side)) for side in (source, target)]
    for side in sides:
        side -= side.sum(axis=0) / max(len(side), 1)
    axes, variances = principal_axes(*sides, most=WIDTH)
    projection = axes / variances**WHITENING
    return unit_rows(sides[0] @ projection), unit_rows(sides[1] @ projection)


def photo_evidence(
    source: Usage, target: Usage, features: tuple[np.ndarray, np.ndarray]
) -> Product:
    photos = whitened(*features)
    return cosine(
        source.lending @ (source.photos @ photos[0]), target.lending @ (target.photos @ photos[1])
    )
