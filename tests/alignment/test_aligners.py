"""Every aligner, on a made-up pair of languages whose true links are known."""

import random
from functools import cache
from typing import get_args

import numpy as np
import pytest

from pictolex.alignment.agreement import align_best
from pictolex.alignment.bitext import Bitext, Text
from pictolex.alignment.classes import learn_classes
from pictolex.alignment.dictionary import rank_by_links
from pictolex.alignment.links import Links
from pictolex.alignment.models import load_with_about, train_aligner
from pictolex.alignment.stems import stemmed
from pictolex.alignment.symmetrize import symmetrize
from pictolex.config.alignment import AgreementSettings, AlignerName, IbmSettings
from pictolex.errors import PictolexError
from pictolex.evaluation.links import GoldLinks, score_links
from pictolex.lexicon.table import best_candidates

every_aligner = pytest.mark.parametrize("name", get_args(AlignerName))
MAX_LENGTH = 30


def sentence_pairs(count, seed):
    """Adjectives change sides, `the` comes twice, and the target has a particle of its own."""
    draw = random.Random(seed)
    for _ in range(count):
        source, target = [], []  # the target's words with the source position of each
        for part in range(2):
            if part:
                source.append(f"v{draw.randrange(12)}")
                target += [("ne", None)] * (draw.random() < 0.3) + [
                    (source[-1].upper(), len(source) - 1)
                ]
            phrase = [
                "the",
                *[f"a{draw.randrange(12)}"] * (draw.random() < 0.5),
                f"n{draw.randrange(30)}",
            ]
            order = [0, 2, 1] if len(phrase) == 3 else [0, 1]
            target += [(phrase[k].upper(), len(source) + k) for k in order]
            source += phrase
        links = {(i, j) for j, (_, i) in enumerate(target) if i is not None}
        yield source, [word for word, _ in target], GoldLinks(links, links)


def corpus(count=1200, seed=0):
    source, target, gold = zip(*sentence_pairs(count, seed), strict=True)
    return Bitext.from_sentences(source, target), gold


def train(name, bitext, threads=1):
    settings = AgreementSettings() if name == "best" else IbmSettings(classes=5)
    return train_aligner(name, bitext, settings, threads, MAX_LENGTH)


@cache
def trained(name):
    return train(name, corpus()[0])


@every_aligner
def test_a_stored_model_aligns_new_text(name, tmp_path):
    trained(name).save(tmp_path / "model", note="kept")
    aligner, about = load_with_about(tmp_path / "model")
    bitext, gold = corpus(100, seed=1)
    links = aligner.align(bitext)
    assert about == {"note": "kept"}
    assert list(links.lines()) == list(trained(name).align(bitext).lines())
    # Model 1 cannot tell the two articles apart.
    assert score_links(links, gold)["aer"] < (25 if name == "model1" else 4)


@every_aligner
def test_threads_do_not_change_the_model(name, tmp_path):
    trained(name).save(tmp_path / "one")
    train(name, corpus()[0], threads=3).save(tmp_path / "three")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "three").read_bytes()


@every_aligner
def test_empty_and_overlong_pairs_keep_their_lines_and_change_no_other(name):
    bitext, _ = corpus(60)
    source, target = (list(side.sentences()) for side in bitext.sides)
    odd = [([], ["N1"]), (["n1"] * (MAX_LENGTH + 1), ["N1"]), (["n1"], []), ([], [])]
    padded = Bitext(
        *(
            Text.from_sentences([odd[0][k], *own, *(pair[k] for pair in odd[1:])], known.words)
            for k, (own, known) in enumerate(zip((source, target), bitext.sides, strict=True))
        )
    )
    expected = list(train(name, bitext).align(bitext).lines())
    assert list(train(name, padded).align(padded).lines()) == ["", *expected, "", "", ""]
    nothing = Bitext.from_sentences(*zip(*odd, strict=True))
    assert list(trained(name).align(nothing).lines()) == [""] * 4
    with pytest.raises(PictolexError, match="No sentence pair"):
        train(name, nothing)


@every_aligner
@pytest.mark.parametrize("lengths", [(1, 1), (1, 30), (30, 1), (30, 30)])
def test_one_lopsided_pair_is_enough_to_train(name, lengths):
    bitext = Bitext.from_sentences(*([list(map(str, range(n)))] for n in lengths))
    links = train(name, bitext).align(bitext)
    assert len(links) == 1
    assert (links.pairs < lengths).all()


@every_aligner
def test_unknown_words_leave_the_known_ones_linked(name):
    bitext = Bitext.from_sentences([["the", "new", "v1", "n2"]], [["THE", "NEU", "V1", "N2"]])
    assert {"2-2", "3-3"} <= set(next(trained(name).align(bitext).lines()).split())


def test_best_links_unseen_names_by_their_spelling():
    source = ["the", "anna", "berg", "v1"]
    targets = [["THE", "anna", "berg", "V1"], ["THE", "berg", "anna", "V1"]]
    links = trained("best").align(Bitext.from_sentences([source] * 2, targets))
    assert list(links.lines()) == ["0-0 1-1 2-2 3-3", "0-0 1-2 2-1 3-3"]


def test_stems_join_inflections_but_not_words_that_share_a_prefix():
    known = [f"wanak{letter}ta" for letter in "abcdefghijkl"] + ["walking", "walkin'", "a"]
    text = Text.from_sentences([["wanakata", "wanakbta", "wanakati", "walking", "walkies"]], known)
    stems = next(stemmed(text, known, 5).sentences())
    assert stems == ["wanaka", "wanakb", "wanaka", "walki", "walki"]


def test_a_lower_threshold_only_adds_links():
    bitext, _ = corpus(40)
    few, many = (align_best(bitext, threshold=threshold) for threshold in (0.9, 0.1))
    assert len(few.pairs) < len(many.pairs)
    assert all(
        set(a.split()) <= set(b.split()) for a, b in zip(few.lines(), many.lines(), strict=True)
    )


def test_no_class_mixes_parts_of_speech():
    text = corpus()[0].source
    classes = learn_classes(text, 8)
    kinds = {(word[0], own) for word, own in zip(text.words, classes, strict=True)}
    assert len(kinds) == len(set(classes))


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("intersection", "0-0"),
        ("grow-diag", "0-0 0-1"),
        ("grow-diag-final-and", "0-0 0-1 3-4"),
        ("grow-diag-final", "0-0 0-1 2-4 3-4"),
        ("union", "0-0 0-1 2-4 3-1 3-4"),
    ],
)
def test_symmetrization(method, expected):
    bitext = Bitext.from_sentences([list("abcd")], [list("vwxyz")])
    forward, backward = np.array([0, 0, -1, -1, 3]), np.array([0, -1, 4, 1])
    assert list(symmetrize(bitext, forward, backward, method).lines()) == [expected]


def test_links_survive_their_file(tmp_path):
    links = Links.from_lists([[], [(10, 2), (0, 3)], []])
    links.save(tmp_path / "links.txt")
    assert (tmp_path / "links.txt").read_text() == "\n0-3 10-2\n\n"
    assert list(Links.load(tmp_path / "links.txt").swapped().lines()) == ["", "2-10 3-0", ""]


def test_the_aligned_dictionary():
    bitext, _ = corpus()
    scores, confidence = rank_by_links(bitext, trained("best").align(bitext), (5, 5))
    targets, values = best_candidates(scores)
    assert [scores.target_words[t] for t in targets[:, 0]] == [
        w.upper() for w in scores.source_words
    ]
    shares = confidence(targets, values)
    assert (shares[:, 0] > 0.9).all()
    assert (shares.sum(axis=1) < 1).all()
    with pytest.raises(PictolexError, match="min_count"):
        rank_by_links(bitext, trained("best").align(bitext), (5, 10**6))
