import math

import numpy as np
import pytest
from translation.chunks import paper

from pictolex.alignment.bitext import Bitext, Text, offsets_of
from pictolex.alignment.hmm import RESERVE
from pictolex.translation.chunks.chunkings import Chunkings
from pictolex.translation.chunks.inside import pack, unpack
from pictolex.translation.chunks.training import ExpectationStep


def bitext_of(*pairs):
    def text(sentences, words):
        tokens = np.array([word for sentence in sentences for word in sentence], np.int32)
        return Text(list(words), tokens, offsets_of([len(sentence) for sentence in sentences]))

    return Bitext(text([f for _, f in pairs], "wxyz"), text([e for e, _ in pairs], "abc"))


def found_chunking(step):
    chunks = [unpack(chunk) for chunk in step.chunkings.chunks if chunk]
    places = sorted(chunk[3] for chunk in chunks)
    return [
        (range(i, i_stop), h, range(j, j_stop), g, places.index(j))
        for i, i_stop, h, j, j_stop, g in chunks
    ]


TINY = [
    (3, [0], [1, 2, 3]),
    (3, [0, 1, 2], [3]),
    (3, [0, 1, 2], [2, 0, 1]),
    (3, [2, 1, 1], [0, 3, 1, 0]),
    (2, [0, 1, 2, 0], [1, 2, 3, 0]),
    (1, [0, 1, 2], [1, 2, 3]),
    (4, [1, 2], [0, 1, 2, 3]),
]


@pytest.mark.parametrize(("size", "e", "f"), TINY)
def test_with_no_limit_on_reach_the_e_step_is_the_sum_over_every_derivation(size, e, f):
    model = paper.random_model(size, seed=len(e))
    step = ExpectationStep(bitext_of((e, f)), model)
    counts, likelihood = step(model, math.inf, search=True)
    every = list(paper.chunkings(e, f, size))
    total, expected = paper.expectation(model, e, f, every)
    assert likelihood == pytest.approx(math.log(total), abs=1e-9)
    np.testing.assert_allclose(counts, expected, atol=1e-6)
    best = max(every, key=lambda one: sum(p for p, _ in paper.derivations(model, e, f, one)))
    assert found_chunking(step) == best


def test_the_approximation_sums_over_the_viterbi_chunking_and_its_neighbours():
    # With one word to a chunk, the neighbours are the swaps.
    e, f, model = [0, 1, 2, 0], [3, 1, 0, 2], paper.random_model(1, seed=0)
    step = ExpectationStep(bitext_of((e, f)), model)
    step(model, math.inf, search=True)
    counts, likelihood = step(model, 0.0, search=False)
    best = found_chunking(step)
    near = [
        chunking
        for chunking in paper.chunkings(e, f, 1)
        if sum(a != b for a, b in zip(chunking, best, strict=True)) <= 2
    ]
    total, expected = paper.expectation(model, e, f, near)
    assert len(near) == 7
    assert likelihood == pytest.approx(math.log(total), abs=1e-9)
    np.testing.assert_allclose(counts, expected, atol=1e-6)


def random_pairs(count, longest):
    random = np.random.default_rng(0)
    return [
        tuple(random.integers(words, size=random.integers(1, longest + 1)) for words in (3, 4))
        for _ in range(count)
    ]


def test_exact_em_never_lowers_the_likelihood_and_keeps_tables_normalized():
    model = paper.random_model(3, seed=1)
    step, likelihoods = ExpectationStep(bitext_of(*random_pairs(30, 3)), model), []
    for _ in range(6):
        counts, likelihood = step(model, math.inf, search=True)
        model = model.maximized(counts, smoothing=1e-6)
        likelihoods.append(likelihood)
    assert (np.diff(likelihoods[1:]) > 0).all()
    for name in model.shapes.keys() - {"head_choice", "unseen", "lexicon"}:
        np.testing.assert_allclose(model[name].sum(axis=-1), 1, atol=1e-6)
    seen = model.part(counts, "lexicon")[:-1].reshape(3, 4).sum(axis=1)
    shares = model["lexicon"][:-1].reshape(3, 4).sum(axis=1)
    np.testing.assert_allclose(shares, seen / (seen + RESERVE), atol=0.01)


def test_every_word_is_counted_once_whatever_the_threads():
    longest = (np.zeros(62, int), np.arange(62) % 4)
    model, bitext = paper.random_model(3, seed=2), bitext_of(longest, *random_pairs(600, 7))
    steps = [ExpectationStep(bitext, model, threads) for threads in (1, 3)]
    (counts, likelihood), (same_counts, same_likelihood) = (s(model, 0.0, True) for s in steps)
    assert likelihood == same_likelihood
    np.testing.assert_array_equal(counts, same_counts)
    np.testing.assert_array_equal(*(step.chunkings.chunks for step in steps))
    assert model.part(counts, "reorder").sum() == pytest.approx(steps[0].words)


def test_the_viterbi_chunking_reads_as_in_figure_5_with_a_line_for_every_pair():
    model = paper.random_model(2, seed=0)
    model["lexicon"][:-1] = np.array([[0, 0, 1, 0], [0, 0, 0, 0], [1, 1, 0, 0]]).ravel() + 1e-6
    model["null"][:] = 1e-6
    model["reorder"][:, 1, 1] = 1e-6  # x is no head
    model["head"][0, 2] = model["head"][2, 1] = 1e-6
    too_long, lopsided = ([0] * 63, [0] * 63), ([0], [0, 1, 2])
    bitext = bitext_of(([], [1]), too_long, ([0, 1, 2], [0, 1, 2]), lopsided)
    step = ExpectationStep(bitext, model)
    step(model, 0.0, search=True)
    chunked = "[ *w x ]2 [ *y ]1\t[ *a ]1 [ b *c ]2"
    assert list(step.chunkings.lines()) == ["", "", chunked, ""]


def test_neighbours_that_fit_in_one_chunk_on_both_sides_are_joined():
    # The middle two are neighbours in e alone.
    chunks = [pack(i, i + 1, i, j, j + 1, j) for i, j in enumerate([1, 0, 3, 2])]
    bitext = bitext_of(([0, 1, 2, 0], [0, 1, 2, 3]))

    e, f = Chunkings(bitext, np.array(chunks)).with_joined_neighbours(2)

    assert np.hstack([e, f])[4:].tolist() == [[0, 1, 0, 1], [2, 0, 2, 3]]
