"""The paper's rankings and baselines against their definitions."""

import numpy as np
import pyarrow as pa
import pytest

from pictolex.captioner.words import WordVectors
from pictolex.config.ranking import RankingSettings
from pictolex.corpus.tables import Corpus
from pictolex.lexicon import scores as scores_module
from pictolex.lexicon.baselines import rank_by_photos
from pictolex.lexicon.paper import rank_by_captioner
from pictolex.lexicon.scores import Scores
from pictolex.lexicon.table import top_k

PLAIN = RankingSettings(similarity="cosine")


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(scores_module, "BLOCK_CELLS", 20)


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def stored_matrix(scores, tmp_path):
    scores.save(tmp_path / "scores")
    return np.concatenate([rows for _, rows in Scores.load(tmp_path / "scores").row_blocks()])


@pytest.mark.parametrize("similarity", ["cosine", "csls"])
@pytest.mark.parametrize("method", ["linguistic", "visual", "fused"])
def test_equations_8_to_10(method, similarity, tmp_path):
    rng = np.random.default_rng(0)
    x, y = (
        WordVectors(list("abcdefghi"[:n]), np.ones(n), *rng.normal(size=(2, n, 4))) for n in (9, 7)
    )

    scores = rank_by_captioner(method, x, y, RankingSettings(similarity=similarity, neighbours=3))

    s_l = np.array([[cosine(a, b) for b in y.linguistic] for a in x.linguistic])
    s_i = np.array([[cosine(a, b) for b in y.visual] for a in x.visual])
    expected = {"linguistic": s_l, "visual": s_i, "fused": s_l + s_i}[method]
    if similarity == "csls":
        r_source, r_target = (np.sort(m, 1)[:, -3:].mean(1) for m in (expected, expected.T))
        expected = (2 * expected - r_source[:, None] - r_target) / 2
    np.testing.assert_allclose(stored_matrix(scores, tmp_path), expected, atol=1e-5)


@pytest.mark.parametrize("method", ["cnn-mean", "cnn-avgmax"])
def test_the_baselines_compare_each_words_set_of_photos(method, tmp_path):
    rng, words = np.random.default_rng(1), list("abcde")
    corpora, features, sets = [], [], []
    for photos in (6, 8):
        tokens = [list(rng.choice([*words, "rare"], 3)) for _ in range(3 * photos)]
        digests = [f"photo{number % photos}" for number in range(len(tokens))]
        table = pa.table({"tokens": [*tokens, words], "digest": [*digests, None]})
        corpora.append(Corpus(table, words, np.ones(5)))
        features.append(rng.normal(size=(photos, 4)).astype(np.float32))
        seen = [{n % photos for n, caption in enumerate(tokens) if w in caption} for w in words]
        sets.append([features[-1][sorted(own)] for own in seen])

    scores = rank_by_photos(method, corpora, features, PLAIN)

    def similarity(xs, ys):
        if method == "cnn-mean":
            return cosine(xs.mean(0), ys.mean(0))
        return np.mean([max(cosine(x, y) for y in ys) for x in xs])

    expected = [[similarity(xs, ys) for ys in sets[1]] for xs in sets[0]]
    np.testing.assert_allclose(stored_matrix(scores, tmp_path), expected, atol=1e-5)


@pytest.mark.parametrize("k", [1, 4, 30])
def test_ties_go_to_the_more_frequent_word(k):
    rows = np.random.default_rng(2).integers(4, size=(12, 9)).astype(np.float32)

    np.testing.assert_array_equal(top_k(rows, k)[0], np.argsort(-rows, 1, kind="stable")[:, :k])
