"""What the first stage hands to the second: the ways to translate each piece of one sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pictolex.storage.kernels import kernel
from pictolex.translation.language_model.model import NO_CONTEXT, advance

# Fills a row of word ids after its last word.
PAD = -1
# The `entry` of an input word that NULL generates.
NOWHERE = -1
# The features that depend on the whole translation, and so are scored by the search.
SEARCH_FEATURES = ("language_model", "order", "spurious_count")


class Options(NamedTuple):
    """A row for each way. Classes and positions are those that the order model looks at."""

    covers: np.ndarray  # int64: the input's positions, as bits
    words: np.ndarray  # int32 rows, padded; `unknown + j` copies the input's word `j`
    fluency: np.ndarray  # the language model's score of `words` out of context
    entry: np.ndarray  # the input word whose class (and in Model 4, position) decides the jump here
    exit: np.ndarray  # Model 4's centre, from which the next jump starts
    exit_class: np.ndarray
    features: np.ndarray  # float32 rows, for the features after SEARCH_FEATURES

    def select(self, rows: np.ndarray) -> "Options":
        return Options(*(field[rows] for field in self))

    @staticmethod
    def joined(parts: Sequence["Options"]) -> "Options":
        return Options(*map(np.concatenate, zip(*parts, strict=True)))


class OrderModel(NamedTuple):
    """How one sentence's options are put in order."""

    in_chunks: bool  # whether jumps count chunks, or words
    jumps: np.ndarray  # logs, by the last exit class (the last row at first), entry class and jump
    classes: np.ndarray  # of the input's words
    spurious_steps: np.ndarray  # what each further NULL word adds to the log-probability


def best_of_each(groups: np.ndarray, scores: np.ndarray, limit: int) -> np.ndarray:
    """The indices of each group's `limit` best, by group and then best first."""
    order = np.lexsort((-scores, groups))
    ordered = groups[order]
    return order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < limit]


def distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique(rows, axis=0, return_inverse=True)`, several times faster."""
    order = np.lexsort(rows.T[::-1])
    ordered = rows[order]
    new = np.ones(len(rows), bool)
    new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    inverse = np.empty(len(rows), np.int64)
    inverse[order] = np.cumsum(new) - 1
    return ordered[new], inverse


@kernel
def fluency(table: np.ndarray, strings: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(strings))
    for row in range(len(strings)):
        state = np.int64(NO_CONTEXT)
        for word in strings[row]:
            if word != PAD:
                log_probability, state = advance(table, state, np.int64(word))
                totals[row] += log_probability
    return totals
