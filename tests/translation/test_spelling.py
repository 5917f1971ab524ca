import pytest

from pictolex.alignment.bitext import Text
from pictolex.translation.unsupervised.spelling import Speller

KNOWN = [
    "regen",
    "wald",
    "eis",
    "fischer",
    "hütte",
    "blau",
    "weiße",
    "arbeit",
    "platz",
    "parkplatz",
]
TARGET = ["military", "fedex", "waldo"]


def respelt(word, rare):
    speller = Speller.learn(Text.from_sentences([KNOWN * 5, rare]), KNOWN, TARGET)
    text = speller.respell(Text.from_sentences([[], [word], ["wald"]]))
    assert [len(text[0]), len(text[2])] == [0, 1]
    return " ".join(list(text.sentences())[1])


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("parkplatz", "parkplatz"),
        ("regenwald", "regen wald"),
        ("eisfischerhütten", "eis fischer hütte"),
        ("arbeitsplatz", "arbeit platz"),
        ("blau-weißen", "blau weiße"),
        ("fedex-hütte", "fedex hütte"),
        ("militär", "military"),
        ("waldo", "waldo"),
        ("wald24", "wald24"),
        ("--", "--"),
        ("zerklüftet", "zerklüftet"),
        ("wald" * 500, "wald" * 500),
    ],
    ids=lambda word: word[:20],
)
def test_rare_words_become_known_ones(word, expected):
    assert respelt(word, rare=["waldplatz", "nanu"]) == expected


def test_a_language_without_compounds_keeps_its_words_whole():
    assert respelt("regenwald", rare=["nanu"]) == "regenwald"
