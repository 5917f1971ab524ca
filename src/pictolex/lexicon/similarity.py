"""Cosine similarity, and its correction for hubs."""

import numpy as np

from pictolex.lexicon.scores import Product, Scores


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Rows of length one. A row of zeros stays as it is, and so resembles nothing."""
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1), np.float32)


def cosine(source: np.ndarray, target: np.ndarray) -> Product:
    return Product(unit_rows(source), unit_rows(target))


def with_csls(scores: Scores, neighbours: int) -> Scores:
    """Subtract half of each word's mean score with its nearest words on the other side.

    This is half the CSLS of Conneau et al. (2018), which ranks alike and keeps the terms' scale.
    """
    source_density = []
    nearest = np.zeros((0, len(scores.target_words)), np.float32)
    for _, rows in scores.row_blocks():
        source_density.append(_largest(rows.T, neighbours).mean(axis=0))
        nearest = _largest(np.concatenate([nearest, rows]), neighbours)
    source, target = -np.concatenate(source_density) / 2, -nearest.mean(axis=0) / 2
    hubness = Product(
        np.column_stack([source, np.ones_like(source)]),
        np.column_stack([np.ones_like(target), target]),
    )
    return Scores(scores.source_words, scores.target_words, {**scores.terms, "hubness": hubness})


def _largest(matrix: np.ndarray, k: int) -> np.ndarray:
    """Each column's `k` largest values."""
    k = min(k, len(matrix))
    return np.partition(matrix, -k, axis=0)[-k:]
