"""Word classes that make a class bigram model likely, by exchange (Kneser and Ney 1993)."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from pictolex.alignment.bitext import Bitext, Text
from pictolex.alignment.threads import map_blocks
from pictolex.storage.kernels import kernel

Neighbours = tuple[np.ndarray, np.ndarray, np.ndarray]  # CSR: starts, words, counts


def learn_classes(text: Text, classes: int, rounds: int = 8) -> np.ndarray:
    """Each word's class, below `classes`."""
    edge = len(text.words)  # stands between sentences, in a class of its own
    tokens = np.insert(text.tokens, text.offsets, edge)
    ones = np.ones(len(tokens) - 1, np.int64)
    bigrams = sparse.csr_array((ones, (tokens[:-1], tokens[1:])), shape=(edge + 1, edge + 1))
    counts = bigrams.sum(axis=1)

    # The most frequent words start alone, and all the others together.
    order = np.argsort(-counts[:edge], kind="stable")
    member = np.full(edge + 1, classes, np.int32)
    member[order] = np.minimum(np.arange(edge), classes - 1)
    table = np.zeros((classes + 1, classes + 1), np.int64)
    np.add.at(table, (member[tokens[:-1]], member[tokens[1:]]), 1)

    numbers = np.arange(len(tokens) + 1, dtype=np.float64)
    entropy = xlogy(numbers, numbers)
    after, before = ((m.indptr, m.indices, m.data) for m in (bigrams, bigrams.T.tocsr()))
    for _ in range(rounds):
        if not _exchange(order, counts, after, before, member, table, table.sum(axis=1), entropy):
            break
    return member[:edge]


def learn_both_classes(bitext: Bitext, classes: int, threads: int) -> list[np.ndarray]:
    return map_blocks(lambda side, _: learn_classes(bitext.sides[side], classes), 2, threads, 1)


def with_unknown_words(classes: np.ndarray, words: int) -> np.ndarray:
    """Classes for a longer list of words. The new ones join the class that has the most."""
    return np.pad(classes, (0, words - len(classes)), constant_values=np.bincount(classes).argmax())


@kernel
def _exchange(
    order: np.ndarray,
    counts: np.ndarray,
    after: Neighbours,
    before: Neighbours,
    member: np.ndarray,
    table: np.ndarray,
    sizes: np.ndarray,
    entropy: np.ndarray,
) -> int:
    """Move each word to its best class, and count the moves. `entropy[n]` is n log n."""
    classes, moves = len(table) - 1, 0
    right, left = np.zeros(classes + 1, np.int64), np.zeros(classes + 1, np.int64)
    gains = np.zeros(classes)
    for word in order:
        repeats = _count_neighbours(after, word, member, right)
        _count_neighbours(before, word, member, left)
        best = member[word]
        _add_word(table, best, right, left, repeats, -1)
        sizes[best] -= counts[word]
        for c in range(classes):
            own = table[c, c]
            gains[c] = entropy[own + right[c] + left[c] + repeats] + entropy[own]
            gains[c] -= entropy[own + right[c]] + entropy[own + left[c]]  # added again below
            gains[c] -= 2 * (entropy[sizes[c] + counts[word]] - entropy[sizes[c]])
        for other in range(classes + 1):
            if right[other]:
                for c in range(classes):
                    gains[c] += entropy[table[c, other] + right[other]] - entropy[table[c, other]]
            if left[other]:
                for c in range(classes):
                    gains[c] += entropy[table[other, c] + left[other]] - entropy[table[other, c]]
        for c in range(classes):
            if gains[c] > gains[best] + 1e-6:
                best = c
        moves += best != member[word]
        member[word] = best
        _add_word(table, best, right, left, repeats, 1)
        sizes[best] += counts[word]
    return moves


@kernel
def _count_neighbours(
    neighbours: Neighbours, word: int, member: np.ndarray, by_class: np.ndarray
) -> int:
    """Count the other words beside this one by class; return how often it is beside itself."""
    starts, words, counts = neighbours
    by_class.fill(0)
    repeats = 0
    for k in range(starts[word], starts[word + 1]):
        if words[k] == word:
            repeats = counts[k]
        else:
            by_class[member[words[k]]] += counts[k]
    return repeats


@kernel
def _add_word(
    table: np.ndarray, own: int, right: np.ndarray, left: np.ndarray, repeats: int, sign: int
) -> None:
    for other in range(len(table)):
        table[own, other] += sign * right[other]
        table[other, own] += sign * left[other]
    table[own, own] += sign * repeats
