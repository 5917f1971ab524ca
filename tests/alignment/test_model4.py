"""Models 3 and 4 against Brown et al.'s equations, written out and enumerated."""

from collections import Counter
from itertools import combinations, pairwise, product
from math import ceil, comb, factorial, isclose, log, prod

import numpy as np
import pytest

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.climbing import MAX_JUMP, Model4Tables, log_likelihood
from pictolex.alignment.model4 import expected_counts
from pictolex.alignment.pairs import find, index_pairs

CLASSES, WIDTHS = 2, 2 * MAX_JUMP + 1
SHAPES = [(1, 1), (3, 1), (1, 3), (2, 4), (3, 4), (4, 3)]


def random_model(shape, model3, seed=0):
    random = np.random.default_rng([seed, *shape])
    bitext = Bitext.from_sentences(*([list(map(str, random.integers(5, size=n)))] for n in shape))
    pairs, grid = index_pairs(bitext)

    def distributions(*size):
        # Peaked on small jumps, so that the climb's bound on distortion has work to do.
        weights = random.random(size) ** 3 + 0.01
        if size[-1] == WIDTHS:
            weights *= 0.4 ** np.abs(np.arange(WIDTHS) - MAX_JUMP)
        return weights / weights.sum(axis=-1, keepdims=True)

    sources, targets = grid.words
    tables = Model4Tables(
        *pairs,
        distributions(len(pairs.columns)).astype(np.float32),
        distributions(targets).astype(np.float32),
        distributions(sources, 10),
        0.2,
        random.integers(CLASSES, size=sources, dtype=np.int32),
        random.integers(CLASSES, size=targets, dtype=np.int32),
        distributions(CLASSES + 1, CLASSES, WIDTHS),
        distributions(CLASSES, WIDTHS),
        distributions(WIDTHS, WIDTHS),
        model3,
    )
    return tables, grid


def events(tables, e, f, links):
    """The table entries that an alignment uses, in either model."""
    before, centre = CLASSES, -1
    for i, word in enumerate(e):
        cept = [j for j, own in enumerate(links) if own == i]
        yield "fertility", (word, len(cept))
        for j in cept:
            yield "translation", find(tables.starts, tables.columns, word, f[j])
            yield "diagonal", (len(f), MAX_JUMP + j - int((i + 0.5) * len(f) / len(e)))
        if cept:
            yield "head", (before, tables.target_classes[f[cept[0]]], MAX_JUMP + cept[0] - centre)
            before, centre = tables.source_classes[word], ceil(np.mean(cept))
        for previous, j in pairwise(cept):
            yield "rest", (tables.target_classes[f[j]], MAX_JUMP + j - previous)
    yield from (("null", f[j]) for j, own in enumerate(links) if own < 0)


def probability(tables, e, f, links):
    unused = ("head", "rest") if tables.model3 else ("diagonal",)
    used = [(name, at) for name, at in events(tables, e, f, links) if name not in unused]
    result = prod(float(getattr(tables, name)[at]) for name, at in used)
    sizes = Counter(links)
    spurious = sizes.pop(-1, 0)
    result *= comb(len(f) - spurious, spurious) * tables.p1**spurious
    result *= (1 - tables.p1) ** (len(f) - 2 * spurious)
    return result * (prod(map(factorial, sizes.values())) if tables.model3 else 1)


def is_neighbour(one, other):
    changed = [j for j in range(len(one)) if one[j] != other[j]]
    swapped = any((one[j], one[k]) == (other[k], other[j]) for j, k in combinations(changed, 2))
    return len(changed) < 2 or (len(changed) == 2 and swapped)


@pytest.mark.parametrize("model3", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_likelihood_of_every_alignment(shape, model3):
    tables, grid = random_model(shape, model3)
    for links in product(range(-1, shape[0]), repeat=shape[1]):
        expected = probability(tables, grid.source, grid.target, links)
        found = log_likelihood(tables, grid.source, grid.target, np.array(links, np.int32))
        assert isclose(found, log(expected) if expected else -np.inf, abs_tol=1e-5)


@pytest.mark.parametrize("cutoff", [0.0, 0.05])
@pytest.mark.parametrize("model3", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_counts_around_a_local_maximum(shape, model3, cutoff):
    for seed in range(4):
        tables, grid = random_model(shape, model3, seed)
        links = np.full(shape[1], -1, np.int32)  # more NULLs than the model allows
        counts = expected_counts(tables, grid, links, threads=1, cutoff=cutoff)

        everything = product(range(-1, shape[0]), repeat=shape[1])
        near = [other for other in everything if is_neighbour(links, other)]
        weights = {other: probability(tables, grid.source, grid.target, other) for other in near}
        best = weights[tuple(links)]
        assert best >= max(weights.values()) * (1 - 1e-6)
        weights = {other: weight for other, weight in weights.items() if weight > cutoff * best}
        expected = {name: np.zeros_like(table) for name, table in counts._asdict().items()}
        for other, weight in weights.items():
            for name, at in events(tables, grid.source, grid.target, other):
                expected[name][at] += weight / sum(weights.values())
        for name, table in counts._asdict().items():
            np.testing.assert_allclose(table, expected[name], atol=1e-6, err_msg=name)
