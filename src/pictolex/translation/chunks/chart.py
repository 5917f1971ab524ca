"""The inside probabilities of one sentence pair's chunks, each computed when first asked for."""

import math
from typing import NamedTuple

import numpy as np

from pictolex.storage.kernels import lean_kernel
from pictolex.translation.chunks.inside import Pair, inside, pack, unpack
from pictolex.translation.chunks.tables import Tables

# Words that translate this much worse than two spans' best pair are not tried as their heads.
HEAD_CUTOFF = 0.05


class Chart(NamedTuple):
    """Both arrays start as zeros, which stand for "not yet known"."""

    scores: np.ndarray  # log β, by e's start, length and head, then f's
    headed: np.ndarray  # the likeliest chunk pair, by e's start and length, then f's


@lean_kernel
def score(tables: Tables, pair: Pair, chart: Chart, chunk: int) -> float:
    i, i_stop, i_head, j, j_stop, j_head = unpack(chunk)
    size = tables.size
    row = (i * size + i_stop - i - 1) * size + i_head - i
    column = (j * size + j_stop - j - 1) * size + j_head - j
    if not chart.scores[row, column]:
        chart.scores[row, column] = math.log(inside(tables, pair, chunk))
    return float(chart.scores[row, column])


@lean_kernel
def with_heads(
    tables: Tables, pair: Pair, chart: Chart, i: int, i_stop: int, j: int, j_stop: int
) -> int:
    """Two spans with their likeliest heads, or -1 if either is empty or too long for a chunk."""
    size = tables.size
    if not (0 < i_stop - i <= size and 0 < j_stop - j <= size):
        return -1
    row, column = i * size + i_stop - i - 1, j * size + j_stop - j - 1
    if not chart.headed[row, column]:
        lexicon, strongest, best = tables.at.lexicon, 0.0, -np.inf
        for i_head in range(i, i_stop):
            for j_head in range(j, j_stop):
                link = tables.probabilities[lexicon + pair.slots[i_head, j_head]]
                strongest = max(strongest, link)
        for i_head in range(i, i_stop):
            for j_head in range(j, j_stop):
                link = tables.probabilities[lexicon + pair.slots[i_head, j_head]]
                if link >= HEAD_CUTOFF * strongest:
                    chunk = pack(i, i_stop, i_head, j, j_stop, j_head)
                    found = score(tables, pair, chart, chunk)
                    if found > best:
                        best, chart.headed[row, column] = found, chunk
    return int(chart.headed[row, column])
