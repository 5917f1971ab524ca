from collections import Counter
from itertools import product

import numpy as np
import pytest

from pictolex.alignment.bitext import Bitext, Text
from pictolex.alignment.links import Links
from pictolex.config.translation import PhraseSearchSettings, TargetSettings
from pictolex.translation.phrases.extraction import JUMP_LEFT, JUMP_RIGHT, MONOTONE, SWAP, extract
from pictolex.translation.phrases.model import WEIGHTS, PhraseModel
from pictolex.translation.phrases.table import learn_table
from pictolex.translation.phrases.training import learn_target


def random_corpus(seed, pairs):
    random = np.random.default_rng(seed)
    source = [random.choice(list("abcd"), random.integers(1, 6)).tolist() for _ in range(pairs)]
    target = [random.choice(list("WXYZ"), random.integers(1, 6)).tolist() for _ in range(pairs)]
    links = [
        [cell for cell in product(range(len(s)), range(len(t))) if random.random() < 0.25]
        for s, t in zip(source, target, strict=True)
    ]
    return Bitext.from_sentences(source, target), Links.from_lists(links)


@pytest.fixture(scope="module")
def model():
    bitext, links = random_corpus(1, 40)
    target = learn_target(bitext.target, TargetSettings(order=3, classes=2, class_order=4))
    return PhraseModel(bitext.source.words, 3, learn_table(bitext, links, 3), target)


def spans(length, longest):
    return [(i, j) for i in range(length) for j in range(i + 1, min(i + longest, length) + 1)]


def test_extraction_finds_each_consistent_pair_once():
    bitext, links = random_corpus(0, 60)
    expected = Counter()
    for n in range(len(bitext)):
        both = product(spans(len(bitext.source[n]), 3), spans(len(bitext.target[n]), 3))
        for (a, b), (c, d) in both:
            inside = [(a <= i < b, c <= j < d) for i, j in links[n]]
            if (True, True) in inside and all(s == t for s, t in inside):
                at = bitext.source.offsets[n] + a, bitext.target.offsets[n] + c
                expected[*at, b - a, d - c] += 1
    assert Counter(row[:4] for row in extract(bitext, links, 3).tolist()) == expected


def test_a_step_over_translated_words_is_no_jump():
    bitext = Bitext.from_sentences(["abcde"], ["CBDAE"])
    found = extract(bitext, Links.from_lists([[(2, 0), (1, 1), (3, 2), (0, 3), (4, 4)]]), 1)
    assert found["before"].tolist() == [SWAP, SWAP, JUMP_RIGHT, MONOTONE, MONOTONE]
    assert found["after"].tolist() == [MONOTONE, MONOTONE, SWAP, SWAP, MONOTONE]


def every_translation(model, options, weights, limit, window):
    """The best score of each translation, by trying every order of every split."""
    named, length = dict(zip(WEIGHTS, weights, strict=True)), len(options.source.tokens)
    own = options.features @ weights[: options.features.shape[1]]
    turns = options.orientations * weights[options.features.shape[1] : -3].reshape(2, 4)
    estimates = own + options.unanchored @ weights[-2:]
    best = {}

    def extend(left, last, last_row, score, words):
        if not left:
            score += turns[last_row, 1, MONOTONE] + named["jumps"] * (length - last[1])
            best[words] = max(score, best.get(words, -np.inf))
        for start, end in spans(length, model.longest):
            span = set(range(start, end))
            if not span <= left or (start > min(left) and end > min(left) + window):
                continue
            if start >= last[1]:
                turn = JUMP_RIGHT if left & set(range(last[1], start)) else MONOTONE
            else:
                turn = JUMP_LEFT if left & set(range(end, last[0])) else SWAP
            step = named["jumps"] * abs(start - last[1])
            step += 0 if last_row is None else turns[last_row, 1, turn]
            rows = np.flatnonzero(options.owners == options.groups[start, end - start - 1])
            for row in sorted(rows, key=lambda row: -estimates[row])[:limit]:
                total = score + step + own[row] + turns[row, 0, turn]
                extend(left - span, (start, end), row, total, (*words, *options.targets[row]))

    extend(set(range(length)), (0, 0), None, 0.0, ())
    text = Text.from_sentences(best, range(len(options.targets.words)))
    return np.array(list(best.values())) + model.target.score(text) @ weights[-2:]


@pytest.mark.parametrize(
    ("sentence", "window"),
    [("a", 9), ("abca", 9), ("ddbc", 9), ("a?cb", 9), ("bacdb", 3), ("cab", 0)],
)
def test_search_equals_exhaustive_search(model, sentence, window):
    weights = np.array(list(WEIGHTS.values()))
    weights += np.random.default_rng(len(sentence)).normal(0, 0.1, len(weights))
    options = model.options(Text.from_sentences([sentence]))
    unpruned = PhraseSearchSettings(beam=2000, tries=10_000, options=2, window=window)
    found = model.decode(options, weights, unpruned, count=10)
    expected = np.sort(every_translation(model, options, weights, 2, window))[::-1][:10]
    assert found.scores == pytest.approx(expected, abs=1e-4)
    assert found.features @ weights == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("window", [0, 1, 5, 62])
def test_the_narrowest_search_finishes_alike_on_any_threads(model, window):
    random = np.random.default_rng(0)
    sentences = [random.choice(list("abcd?"), n).tolist() for n in [*range(1, 63)] * 6]
    options, weights = model.options(Text.from_sentences(sentences)), np.array([*WEIGHTS.values()])
    for tries in (1, 200):
        narrow = PhraseSearchSettings(beam=1, tries=tries, window=window)
        one, three = (model.decode(options, weights, narrow, threads=n) for n in (1, 3))
        translations = list(one.text.sentences())
        assert translations == list(three.text.sentences())
        assert [t.count("?") for t in translations] == [s.count("?") for s in sentences]
        assert one.features @ weights == pytest.approx(one.scores, abs=1e-2)
