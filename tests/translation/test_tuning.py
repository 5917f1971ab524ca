import numpy as np
import pytest
from sacrebleu import corpus_bleu

from pictolex.translation.tuning import Candidates, Pool, tune


def damaged(words, errors, random):
    wrong = set(random.choice(len(words), errors, replace=False))
    return ["x" if n in wrong else word for n, word in enumerate(words)]


def test_bleu_is_sacrebleus_with_several_references():
    random = np.random.default_rng(0)
    sentences = [random.choice(list("abc"), random.integers(3, 12)).tolist() for _ in range(300)]
    outputs, references = [s[1:] for s in sentences[:100]], [sentences[100:200], sentences[200:]]
    pool = Pool(list(zip(*references, strict=True)))
    score = pool.add([Candidates([words], np.zeros((1, 1))) for words in outputs])
    lines = [[" ".join(words) for words in own] for own in [outputs, *references]]
    assert score == pytest.approx(corpus_bleu(lines[0], lines[1:]).score, abs=0.02)


def test_tuning_finds_the_feature_that_counts_errors():
    random = np.random.default_rng(0)
    references = [random.choice(list("abcdefgh"), 10).tolist() for _ in range(30)]
    translations = [[damaged(words, n, random) for n in range(8)] for words in references]
    features = np.dstack([np.tile(np.arange(8.0), (30, 1)), random.normal(0, 5, (30, 8))])
    features = np.pad(features, ((0, 0), (0, 0), (0, 1)))  # one that never varies

    def decode(weights):
        best = np.argsort(-features @ weights)[:, :3]
        return [
            Candidates([own[n] for n in rows], values[rows])
            for own, values, rows in zip(translations, features, best, strict=True)
        ]

    weights = tune(decode, [[words] for words in references], np.array([0.1, 1.0, 0.5]))
    assert [found.sentences[0] for found in decode(weights)] == references
    assert np.abs(weights).sum() == pytest.approx(1.6)
    assert weights[2] == pytest.approx(0.5)


def test_lists_that_tell_nothing_leave_the_weights():
    only = [Candidates([["a"]], np.ones((1, 2))), Candidates([[]], np.ones((1, 2)))]
    assert tune(lambda _: only, [[["a"]], [["b"]]], np.array([1.0, -2.0])).tolist() == [1, -2]
