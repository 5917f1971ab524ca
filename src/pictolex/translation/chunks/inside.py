"""One pair of chunks: its factors, its inside probability and its expected counts (Appendix A).

The sum over a pair's word alignments is exact: at size 3 there are 14 at most.
"""

from typing import NamedTuple

import numpy as np

from pictolex.alignment.threads import COUNT_UNIT
from pictolex.storage.kernels import lean_kernel
from pictolex.translation.chunks.tables import MAX_JUMP, NULL, Tables


class Pair(NamedTuple):
    """Two sentences, and room to work on them."""

    e: np.ndarray
    f: np.ndarray
    slots: np.ndarray  # len(e) × len(f), in the lexicon
    factors: np.ndarray  # from `factor_room`


def factor_room(tables: Tables) -> np.ndarray:
    return np.empty((np.diff(tables.alignment_starts).max(), 5 * tables.size + 1), np.int64)


@lean_kernel
def pack(i: int, i_stop: int, i_head: int, j: int, j_stop: int, j_head: int) -> int:
    """The chunks `e[i:i_stop]` and `f[j:j_stop]` with their heads, as one positive number."""
    return i << 40 | i_stop << 32 | i_head << 24 | j << 16 | j_stop << 8 | j_head


@lean_kernel
def unpack(chunk: int) -> tuple[int, int, int, int, int, int]:
    e, f = chunk >> 24, chunk & 0xFFFFFF
    return e >> 16, e >> 8 & 255, e & 255, f >> 16, f >> 8 & 255, f & 255


@lean_kernel
def list_factors(tables: Tables, pair: Pair, chunk: int) -> tuple[int, int, int]:
    """Write a row of `pair.factors` for each word alignment: the parameters that it multiplies.

    Returns the first one's row in `tables.alignments`, and the number of rows and of columns. This
    is the formula that ends section 3.1, but for the chunk reorder model.
    """
    i, i_stop, i_head, j, j_stop, j_head = unpack(chunk)
    at, size, kinds, out = tables.at, tables.size, tables.e_class_count, pair.factors
    head = pair.e[i_head]
    head_class = tables.e_classes[head]
    shape = (((i_stop - i - 1) * size + i_head - i) * size + j_stop - j - 1) * size + j_head - j
    first = tables.alignment_starts[shape]
    rows, n = tables.alignment_starts[shape + 1] - first, 0
    for row in range(rows):
        fertility = tables.alignments[first + row, size]
        spurious = tables.alignments[first + row, size + 1]
        kept = tables.alignments[first + row, size + 2]
        out[row, 0] = at.head + head * (size + 1) + i_stop - i
        out[row, 1] = at.fertility + head * size + fertility - 1
        out[row, 2] = at.head_choice + fertility - 1
        out[row, 3] = at.insertion + head_class * size + spurious
        n = 4
        for k in range(i, i_stop):
            if k != i_head:
                kind, deleted = tables.e_classes[pair.e[k]], 1 - (kept >> (k - i) & 1)
                offset = i_head - k + size - 1
                out[row, n] = at.head + pair.e[k] * (size + 1)
                out[row, n + 1] = at.chunk + (offset * kinds + kind) * kinds + head_class
                out[row, n + 2] = at.deletion + (kind * kinds + head_class) * 2 + deleted
                n += 3
        for k in range(j, j_stop):
            link = tables.alignments[first + row, k - j]
            if link == NULL:
                out[row, n], origin = at.null + pair.f[k], kinds
            else:
                out[row, n] = at.lexicon + pair.slots[i + link, k]
                origin = tables.e_classes[pair.e[i + link]]
            classes = origin * tables.f_class_count + tables.f_classes[pair.f[k]]
            out[row, n + 1] = at.reorder + classes * (2 * size - 1) + k - j_head + size - 1
            n += 2
    return first, rows, n


@lean_kernel
def product(probabilities: np.ndarray, factors: np.ndarray, row: int, columns: int) -> float:
    result = 1.0
    for column in range(columns):
        result *= probabilities[np.uint64(factors[row, column])]
    return result


@lean_kernel
def inside(tables: Tables, pair: Pair, chunk: int) -> float:
    """β: the probability of f's chunk given e's, over all word alignments."""
    _, rows, columns = list_factors(tables, pair, chunk)
    total = 0.0
    for row in range(rows):
        total += product(tables.probabilities, pair.factors, row, columns)
    return total


@lean_kernel
def add_counts(
    tables: Tables, pair: Pair, chunk: int, posterior: float, counts: np.ndarray
) -> None:
    """Share a chunk pair's posterior, α β / P(f | e), among its word alignments' parameters."""
    outside = posterior / inside(tables, pair, chunk)
    _, rows, columns = list_factors(tables, pair, chunk)
    for row in range(rows):
        share = outside * product(tables.probabilities, pair.factors, row, columns)
        for column in range(columns):
            counts[pair.factors[row, column]] += int(share * COUNT_UNIT)


@lean_kernel
def jump_factor(tables: Tables, pair: Pair, previous: int, chunk: int, jump: int) -> int:
    """The parameter for placing `chunk` this many chunks after `previous`, which is 0 at first."""
    before = tables.e_classes[pair.e[unpack(previous)[2]]] if previous else tables.e_class_count
    classes = before * tables.f_class_count + tables.f_classes[pair.f[unpack(chunk)[5]]]
    clipped = min(max(jump, -MAX_JUMP), MAX_JUMP)
    return int(tables.at.chunk_reorder + classes * (2 * MAX_JUMP + 1) + MAX_JUMP + clipped)
