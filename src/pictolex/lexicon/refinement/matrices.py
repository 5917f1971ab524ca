"""Small matrix operations that several ingredients share."""

import numpy as np
from scipy import linalg, sparse

from pictolex.lexicon.scores import Product


def tally(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], values: np.ndarray | float = 1
) -> sparse.csr_array:
    """The sum of the values at each position."""
    values = np.broadcast_to(values, len(rows)).astype(np.float32)
    return sparse.csr_array((values, (rows, columns)), shape=shape)


def principal_axes(*matrices: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The directions in which the rows reach furthest, as columns, and the mean square on each."""
    moments = sum(matrix.T @ matrix for matrix in matrices) / max(sum(map(len, matrices)), 1)
    squares, axes = linalg.eigh(moments, driver="evd")
    kept = np.flatnonzero(squares > 1e-5 * squares.max(initial=0))[::-1][:most]
    return axes[:, kept], squares[kept]


def added(*products: Product) -> Product:
    """One product whose scores are the sum of theirs."""
    return Product(np.hstack([p.source for p in products]), np.hstack([p.target for p in products]))


def target_bias(sources: int, bias: np.ndarray) -> Product:
    """The same score for a target word, whatever the source word."""
    return Product(np.ones((sources, 1), np.float32), bias[:, None].astype(np.float32))


def scaled(product: Product, weight: float) -> Product:
    return Product(product.source * np.float32(weight), product.target)
