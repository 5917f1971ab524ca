"""The chunk pairs of the training text's Viterbi chunking, as examples (section 3.4)."""

from collections.abc import Mapping

import numpy as np

from pictolex.translation.beam.options import distinct_rows
from pictolex.translation.chunks.chunkings import ChunkPairs

# The paper adds a weight times the count. Counts run from 1 to the size of the corpus, so no one
# weight suits them all: they enter as a logarithm, and as a share of the input chunk's examples.
EXAMPLE_FEATURES = ("example_log_count", "example_share", "example")


def count_examples(pairs: ChunkPairs) -> dict[str, np.ndarray]:
    """Each distinct pair (f's words, then e's) with its count, sorted."""
    examples, kinds = distinct_rows(np.hstack([pairs.f, pairs.e]))
    return {"examples": examples, "example_counts": np.bincount(kinds).astype(np.int32)}


class Examples:
    def __init__(self, tables: Mapping[str, np.ndarray]) -> None:
        f, self._e = np.hsplit(tables["examples"], 2)
        self._counts = tables["example_counts"]
        inputs, kinds = distinct_rows(f)
        starts = np.searchsorted(kinds, np.arange(len(inputs) + 1)).tolist()
        self._rows = dict(
            zip(map(tuple, inputs.tolist()), map(slice, starts, starts[1:]), strict=True)
        )

    def of(self, f: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
        """The outputs seen for a padded input chunk, and their EXAMPLE_FEATURES."""
        rows = self._rows.get(f, slice(0))
        counts = self._counts[rows]
        features = [np.log(counts), counts / (counts.sum() + 1), np.ones(len(counts))]
        return self._e[rows], np.column_stack(features)
