"""The chunk pairs of the training text's Viterbi chunking, as examples (section 3.4).

EM cuts most sentences into one-word chunks, since a longer one pays for its head's class again.
So neighbours that together fit in one chunk, on both sides, count as an example too.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from pictolex.translation.beam.options import distinct_rows
from pictolex.translation.chunks.chunkings import Chunkings

# The paper adds a weight times the count. Counts run from 1 to the size of the corpus, so no one
# weight suits them all: they enter as a logarithm, and relative to each chunk's own count.
EXAMPLE_FEATURES = ("example", "example_log_count", "example_share_of_f", "example_share_of_e")


def count_examples(chunkings: Chunkings, size: int) -> dict[str, np.ndarray]:
    """Each distinct pair (f's words, then e's), sorted, with its EXAMPLE_FEATURES."""
    e, f = chunkings.with_joined_neighbours(size)
    examples, kinds = distinct_rows(np.hstack([f, e]))
    counts = np.bincount(kinds)
    sides = (distinct_rows(side)[1] for side in np.hsplit(examples, 2))
    shares = [counts / (np.bincount(side, counts)[side] + 1) for side in sides]
    features = np.column_stack([np.ones(len(counts)), np.log(counts), *np.sqrt(shares)])
    return {"examples": examples, "example_features": features.astype(np.float32)}


class Examples:
    def __init__(self, tables: Mapping[str, np.ndarray]) -> None:
        f, self._e = np.hsplit(tables["examples"], 2)
        self._features = tables["example_features"]
        inputs, kinds = distinct_rows(f)
        runs = pairwise(np.searchsorted(kinds, np.arange(len(inputs) + 1)).tolist())
        self._rows = {tuple(f): slice(*run) for f, run in zip(inputs.tolist(), runs, strict=True)}

    def of(self, f: tuple[int, ...], limit: int) -> tuple[np.ndarray, np.ndarray]:
        """The commonest outputs seen for a padded input chunk, and their features."""
        rows = self._rows.get(f, slice(0))
        best = np.argsort(-self._features[rows, 1], kind="stable")[:limit]
        return self._e[rows][best], self._features[rows][best]
