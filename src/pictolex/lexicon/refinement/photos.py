"""The visual prior: a word is the mean of the photos that it describes."""

import numpy as np

from pictolex.lexicon.refinement.matrices import principal_axes
from pictolex.lexicon.refinement.usage import Usage
from pictolex.lexicon.scores import Product
from pictolex.lexicon.similarity import cosine, unit_rows
from pictolex.vision.features import Features

WIDTH = 384
WHITENING = 0.33  # 0.5 would give every direction the same variance
BLOCK = 8192  # the most photos of a language that are read at once


def whitened(features: Features) -> list[np.ndarray]:
    """Both languages' features, spread out so that no few directions rule their cosines.

    Each side has its own mean taken off: a difference between two collections is no evidence.
    Means and directions come from the first block, which is an even sample of the photos.
    """
    blocks = [_blocks(len(side)) for side in features]
    samples = [_roots(side[own[0]]) for side, own in zip(features, blocks, strict=True)]
    means = [sample.sum(axis=0) / max(len(sample), 1) for sample in samples]
    axes, variances = principal_axes(*map(np.subtract, samples, means), most=WIDTH)
    projection = axes / variances**WHITENING
    sides = [np.empty((len(side), len(variances)), np.float32) for side in features]
    for result, side, own, sample, mean in zip(
        sides, features, blocks, samples, means, strict=True
    ):
        for number, block in enumerate(own):
            rows = _roots(side[block]) if number else sample
            result[block] = unit_rows((rows - mean) @ projection)
    return sides


def _blocks(photos: int) -> list[np.ndarray]:
    count = photos // BLOCK + 1
    return [np.arange(first, photos, count) for first in range(count)]


def _roots(rows: np.ndarray) -> np.ndarray:
    return unit_rows(np.copysign(np.sqrt(np.abs(rows), dtype=np.float32), rows))


def photo_evidence(source: Usage, target: Usage, features: Features) -> Product:
    photos = whitened(features)
    return cosine(
        source.lending @ (source.photos @ photos[0]), target.lending @ (target.photos @ photos[1])
    )
