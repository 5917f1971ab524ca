"""The forward-backward kernel against sums over every alignment."""

from itertools import product

import numpy as np
import pytest

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.jumps import WIDEST, WIDTHS, fold, initial_jumps, unfold
from pictolex.alignment.lattice import Lattice
from pictolex.alignment.pairs import index_pairs
from pictolex.alignment.posteriors import Side, block_posteriors

CLASSES = 3


def enumerated(emit, null, given, emitted, jumps):
    """Posteriors (given × emitted) and expected jumps."""
    size, steps = emit.shape
    posteriors, total = np.zeros(emit.shape), 0.0
    counts = None if jumps is None else np.zeros(jumps.shape)
    for links in product(range(-1, size), repeat=steps):
        weight = np.prod([null[j] if i < 0 else emit[i, j] for j, i in enumerate(links)])
        if jumps is not None:
            used, at, middle = [], -1, jumps.shape[-1] // 2
            for j, i in [*((j, i) for j, i in enumerate(links) if i >= 0), (None, size)]:
                used.append((0, given[at] if at >= 0 else CLASSES, middle + i - at))
                used += [] if j is None else [(1, emitted[j], middle + i - at)]
                at = i
            weight *= np.prod([jumps[place] for place in used], dtype=float)
            for place in used:
                counts[place] += weight
        total += weight
        for j, i in enumerate(links):
            posteriors[i, j] += weight * (i >= 0)
    return posteriors / total, None if counts is None else counts / total


def random_case(shapes):
    random = np.random.default_rng(0)
    sides = (
        [list(map(str, random.integers(6, size=n))) for n in own]
        for own in zip(*shapes, strict=True)
    )
    bitext = Bitext.from_sentences(*sides)
    pairs, grid = index_pairs(bitext)
    translation = random.uniform(0.05, 1, (len(pairs.columns), 2)).astype(np.float32)
    sides = tuple(
        Side(
            random.uniform(0.05, 0.5, len(text.tokens)).astype(np.float32),
            random.integers(CLASSES, size=len(text.tokens), dtype=np.int32),
        )
        for text in bitext.sides
    )
    return (
        bitext,
        grid,
        translation,
        sides,
        random.uniform(0.1, 1, (2, 2, CLASSES + 1, len(WIDTHS))),
    )


# A long pair comes first, to leave its values in the scratch rows; 15 to 17 span the SIMD width.
@pytest.mark.parametrize(
    "shapes", [[(4, 3), (1, 1), (2, 4), (3, 1)], [(17, 2), (16, 2), (15, 2), (2, 1)]]
)
@pytest.mark.parametrize("with_jumps", [False, True])
def test_posteriors_and_jumps_equal_enumeration(shapes, with_jumps):
    bitext, grid, translation, sides, jumps = random_case(shapes)
    jumps = unfold(jumps, 17) if with_jumps else None
    posteriors, counts = block_posteriors(grid, translation, sides, jumps, 0, len(shapes))

    for d in (0, 1) if shapes[0][0] < 5 else (0,):
        given, emitted = bitext.sides[d].offsets, bitext.sides[1 - d].offsets
        expected_counts = 0
        for n, shape in enumerate(shapes):
            cells = slice(*grid.cells[n : n + 2])
            emit, found = translation[grid.slots[cells], d], posteriors[cells, d]
            emit, found = (m.reshape(shape).T if d else m.reshape(shape) for m in (emit, found))
            null, classes = (array[slice(*emitted[n : n + 2])] for array in sides[1 - d])
            own = sides[d].classes[slice(*given[n : n + 2])]
            expected, jumped = enumerated(
                emit, null, own, classes, jumps[d] if with_jumps else None
            )
            np.testing.assert_allclose(found, expected, atol=1e-5)
            expected_counts += jumped if with_jumps else 0
        if with_jumps:
            np.testing.assert_allclose(counts[d], expected_counts, atol=1e-3)


def test_every_token_is_counted_once_as_linked_or_not():
    bitext, grid, translation, sides, jumps = random_case([(5, 7), (20, 33), (1, 2)])
    counts = Lattice(grid, translation, sides, jumps, 0.2).expected_counts(threads=1)
    pairs, _ = index_pairs(bitext)
    emitted = np.bincount(pairs.columns, counts.pairs[:, 0]) + counts.null[1]
    np.testing.assert_allclose(emitted, bitext.target.counts, atol=1e-3)
    emitted = np.bincount(pairs.rows, counts.pairs[:, 1]) + counts.null[0]
    np.testing.assert_allclose(emitted, bitext.source.counts, atol=1e-3)


def test_the_tail_keeps_its_weight_however_long_the_sentence():
    jumps = initial_jumps(CLASSES)
    again = fold(unfold(jumps, 5000))[:, 0]
    np.testing.assert_allclose(again, jumps[:, 0], rtol=2e-3)
    assert again[0, 0].argmax() == WIDEST + 1
