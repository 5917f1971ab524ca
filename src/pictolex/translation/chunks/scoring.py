"""The best word alignment of chunk pairs, and what each table says of it."""

import numpy as np

from pictolex.alignment.pairs import find
from pictolex.storage.kernels import lean_kernel
from pictolex.translation.beam.options import PAD
from pictolex.translation.beam.vocabulary import Vocabulary
from pictolex.translation.chunks.inside import Pair, factor_room, list_factors, pack, product
from pictolex.translation.chunks.tables import ChunkModel, Tables


def best_alignments(
    model: ChunkModel, e: np.ndarray, f: np.ndarray, heads: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For rows of padded chunks and their heads' positions (in e, in f): the best word alignment.

    Returns its row in `Tables.alignments`, and its log-probability under each table of `Layout`.
    """
    alignments, logs = np.empty(len(e), np.int64), np.zeros((len(e), len(model.layout)))
    tables, slots = model.tables, np.empty((model.size, model.size), np.int32)
    _align(tables, model.vocabulary, e, f, heads, slots, factor_room(tables), alignments, logs)
    return alignments, logs


@lean_kernel
def _align(
    tables: Tables,
    vocabulary: Vocabulary,
    e: np.ndarray,
    f: np.ndarray,
    heads: np.ndarray,
    slots: np.ndarray,
    factors: np.ndarray,
    alignments: np.ndarray,
    logs: np.ndarray,
) -> None:
    for n in range(len(e)):
        e_length = f_length = zero = np.int64(0)
        for k in range(tables.size):
            e_length += e[n, k] != PAD
            f_length += f[n, k] != PAD
        for i in range(e_length):
            for j in range(f_length):
                if n == 0 or e[n, i] != e[n - 1, i] or f[n, j] != f[n - 1, j]:
                    slots[i, j] = find(vocabulary.starts, vocabulary.columns, e[n, i], f[n, j])
        chunk = pack(zero, e_length, heads[n, 0], zero, f_length, heads[n, 1])
        first, rows, columns = list_factors(tables, Pair(e[n], f[n], slots, factors), chunk)
        best, chosen = -1.0, 0
        for row in range(rows):
            probability = product(tables.probabilities, factors, row, columns)
            if probability > best:
                best, chosen = probability, row
        alignments[n] = first + chosen
        for factor in factors[chosen, :columns]:
            table = -1
            for start in tables.at:
                table += start <= factor
            logs[n, table] += np.log(tables.probabilities[factor])
