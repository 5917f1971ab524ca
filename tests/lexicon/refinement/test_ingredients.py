from pathlib import Path

import numpy as np
import pytest
from toy_languages import GREEK, LATIN, ToyLanguage, corpus_of, draw_scenes

from pictolex.corpus.checks import Check
from pictolex.corpus.word_pairs import WordPair
from pictolex.lexicon.refinement import photos, spelling
from pictolex.lexicon.refinement.anchors import Anchors
from pictolex.lexicon.refinement.known import check_known
from pictolex.lexicon.refinement.spelling import Correspondence, Spellings
from pictolex.lexicon.refinement.usage import PLACES, Usage


def test_neighbours_stop_at_the_caption_and_are_damped_within_a_photo():
    rows = [("p", "p", ["a", "b"])] * 4 + [("q", None, ["a", "b", "c"])]
    usage = Usage.of(corpus_of(rows), relatives=False)

    a, b, c, edge = range(4)
    found = {place: m.todok() for place, m in zip(PLACES, usage.neighbours, strict=True)}
    assert usage.words == ["a", "b"]
    assert dict(found[1]) == {(a, b): 3, (b, edge): 2, (b, c): 1, (c, edge): 1}
    assert dict(found[-2]) == {(b, edge): 3, (c, a): 1}


@pytest.mark.parametrize("step", [1, -1], ids=["suffixes", "prefixes"])
def test_relatives_are_found_at_either_end_of_a_word(step):
    language = ToyLanguage(1)
    language.words = {meaning: word[::step] for meaning, word in language.words.items()}
    usage = Usage.of(corpus_of(language.rows(draw_scenes(400, 1))), relatives=True)

    meanings = {word: meaning for meaning, word in language.words.items()}
    rows, columns = (usage.kinship[:, : len(usage)] > 0.5).nonzero()
    found = {tuple(meanings[usage.words[i]] for i in p) for p in zip(rows, columns, strict=True)}
    assert len(found) > 40
    assert all(a.removesuffix("s") == b.removesuffix("s") for a, b in found)


def test_a_word_borrows_from_a_compound_too_rare_for_the_vocabulary():
    rows = [("p", "p", ["strand", "sonne"])] * 3 + [("q", "q", ["sandstrand", "haus"])]
    usage = Usage.of(corpus_of(rows), relatives=True)

    photos = (usage.lending @ usage.photos).toarray()
    assert usage.words == ["strand", "sonne"]
    assert photos[0, 1] > 0
    assert photos[1, 1] == 0


def test_a_cipher_is_learned_from_some_of_its_words():
    rng = np.random.default_rng(0)
    targets = ["".join(rng.choice(list(LATIN), 6)) for _ in range(120)]
    sources = [word.translate(str.maketrans(LATIN, GREEK)) + "ος" for word in targets]
    taught, unseen = np.arange(100), np.arange(100, 120)
    anchors = Anchors(taught, np.r_[:60, 60 + rng.permutation(40)], None)

    letters = Correspondence.learn(Spellings.of(sources), Spellings.of(targets), anchors)

    likeness = letters.likeness(unseen.repeat(120), np.tile(np.arange(120), 20)).reshape(20, 120)
    assert (likeness.argmax(axis=1) == unseen).all()
    assert (letters.look_alikes(unseen, 120).argmax(axis=1) == unseen).all()
    assert np.median(likeness) < 0.1


def line_ups(x, y, odds, i=0, j=0):
    """Each way to line two words up: its weight, and the letters that meet."""
    if (i, j) == (len(x), len(y)):
        yield 1.0, []
    gap = spelling.FINAL_GAP if i == len(x) or j == len(y) else spelling.GAP
    for down, right in ((1, 0), (0, 1), (1, 1)):
        if i + down <= len(x) and j + right <= len(y):
            met = [(x[i], y[j])] if down and right else []
            for weight, rest in line_ups(x, y, odds, i + down, j + right):
                yield weight * (odds[met[0]] if met else gap), met + rest


@pytest.mark.parametrize(("ours", "theirs"), [(1, 1), (1, 3), (4, 1), (4, 3)])
def test_likeness_and_expected_matches_agree_with_enumeration(ours, theirs):
    rng = np.random.default_rng([ours, theirs])
    x, y, odds = rng.integers(3, size=ours), rng.integers(3, size=theirs), 4 * rng.random((3, 3))
    arguments = (x, np.array([0, ours]), y, np.array([0, theirs]), odds, *np.zeros((2, 1), int))
    ways = list(line_ups(x, y, odds))
    total, expected, counts = sum(w for w, _ in ways), np.zeros((3, 3)), np.zeros((3, 3))
    for weight, met in ways:
        for pair in met:
            expected[pair] += weight / (total + 1 / spelling.COGNATE_ODDS)

    spelling._count_matches(*arguments, counts)

    assert spelling._ratios(*arguments)[0] == pytest.approx(total)
    assert counts == pytest.approx(expected)


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([("hund", "dog", "right"), ("wal", "whale", "right")], None),
        ([("hund", "cat", "wrong")], None),
        ([("wal", "whale", "right")], None),
        ([("dog", "hund", "right"), ("cat", "hund", "wrong")], "swapped"),
        ([(f"chien{n}", "dog", "right") for n in range(10)], "none of its pairs"),
    ],
)
def test_known_pairs_are_checked_against_the_vocabularies(pairs, cause):
    check, known = Check("known"), [WordPair(*pair, 1) for pair in pairs]
    languages = Check("de", words=["hund"]), Check("en", words=["dog", "cat"])

    check_known(Path("known.tsv"), known, *languages, check)

    assert [cause in problem.cause for problem in check.problems] == [True] * bool(cause)
    if ("wal", "whale", "right") in pairs:
        assert check.notes[0].items == ["wal → whale"]


def test_more_photos_than_one_block_are_whitened_alike(monkeypatch):
    rng = np.random.default_rng(0)
    features = [(rng.random((n, 8)) * np.arange(1, 9)).astype(np.float16) for n in (3000, 2000)]
    source, target = photos.whitened(features)
    monkeypatch.setattr(photos, "BLOCK", 900)
    in_blocks = photos.whitened(features)
    assert np.abs(in_blocks[0] @ in_blocks[1].T - source @ target.T).mean() < 0.03
