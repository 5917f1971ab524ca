"""Scores for links and translations, and the check of their files."""

import random

import pytest
import sacrebleu

from pictolex.alignment.languages import Language, Languages
from pictolex.alignment.links import Links
from pictolex.config.corpus import TokenizerSettings
from pictolex.config.parallel import ParallelSettings
from pictolex.evaluation.links import read_gold_links, score_links
from pictolex.evaluation.parallel_check import check_parallel
from pictolex.evaluation.translations import compare_translations, score_translations

ENGLISH = Language("en", TokenizerSettings())


def sentences(seed, count=60):
    draw = random.Random(seed)
    words = ["A", "dog's", "cat", "runs,", "the"]
    return [" ".join(draw.choices(words, k=draw.randint(4, 12))) + "." for _ in range(count)]


@pytest.mark.parametrize("possible", ["1?2", "1p2", "1-2-P"])
def test_aer(tmp_path, possible):
    (tmp_path / "gold").write_text(f"0-0 1-1 {possible}\n\n0-1-S\n")
    links = Links.from_lists([[(0, 0), (1, 2), (2, 2)], [], [(0, 1)], [(5, 5)]])
    scores = score_links(links, read_gold_links(tmp_path / "gold"))
    assert (scores["aer"], scores["precision"], scores["recall"]) == (28.57, 75, 66.67)


def test_bleu_and_chrf_are_sacrebleus():
    system, *streams = map(sentences, range(3))
    streams[1][0] = None
    references = [list(filter(None, own)) for own in zip(*streams, strict=True)]
    scores = score_translations([*system, "unscored"], [*references, []], ENGLISH, 100)
    assert scores["bleu"] == round(sacrebleu.corpus_bleu(system, streams, lowercase=True).score, 2)
    chrf = sacrebleu.CHRF(lowercase=True).corpus_score(system, streams)
    assert scores["chrf"] == round(chrf.score, 2)
    assert scores["intervals"]["bleu"][0] < scores["bleu"] < scores["intervals"]["bleu"][1]
    assert "case:lc" in scores["signatures"]["bleu"]


@pytest.mark.parametrize(
    ("translation", "references", "wer", "per"),
    [
        ("A dog runs.", ["a dog runs ."], 0, 0),
        ("runs a dog .", ["a dog runs ."], 50, 0),
        ("a a a a a", ["a dog runs ."], 100, 100),
        ("", ["a dog"], 100, 100),
        ("a dog sits .", ["there is one cat here", "a dog runs ."], 25, 25),
    ],
)
def test_wer_and_per(translation, references, wer, per):
    scores = score_translations([translation], [references], ENGLISH, 100)
    assert (scores["wer"], scores["per"]) == (wer, per)


def test_bleu_counts_characters_where_there_are_no_spaces():
    japanese = Language("ja", TokenizerSettings())
    assert (
        50
        < score_translations(["黒い犬が走る。"], [["白い犬が走る。"]], japanese, 100)["bleu"]
        < 100
    )


def test_the_paired_test_tells_a_gain_from_noise():
    truth, base = sentences(0), sentences(1)
    systems = {"base": base, "same": base, "other": sentences(2), "better": truth[:15] + base[15:]}
    tests = compare_translations(systems, [[line] for line in truth], ENGLISH, 200)["tests"]
    same, other, better = (test for test in tests if test["first"] == "base")
    for metric, sign in (("bleu", 1), ("chrf", 1), ("wer", -1), ("per", -1)):
        assert same[metric] == {"difference": 0, "interval": [0, 0], "p_value": 1}
        assert other[metric]["p_value"] > 0.05 > better[metric]["p_value"]
        assert sign * better[metric]["difference"] > 0


def check(folder, **files):
    for name, text in files.items():
        (folder / name).write_text(text)
    settings = ParallelSettings(**{name: str(folder / name) for name in files})
    return check_parallel(settings, Languages(Language("de", TokenizerSettings()), ENGLISH), 3)


def test_pairs_that_are_left_out_are_counted(tmp_path):
    text = f"a ||| b\n ||| b\na a a a ||| b\n\n{'a' * 20_000} ||| b\n"
    found = check(tmp_path, parallel=text, test="a ||| b\nc |||\n")
    assert not found.problems
    assert [found.statistics[key] for key in ("pairs", "empty", "overlong")] == [5, 2, 2]
    assert [note.items for note in found.notes] == [
        ["pair 2", "pair 4"],
        ["pair 3", "pair 5"],
        ["pair 2"],
        ["pair 1"],
    ]


def test_lines_out_of_step_are_noticed(tmp_path):
    words = ["a" * len(sentence) for sentence in sentences(0, 1001)]
    pairs = zip(words, words[:500] + words[501:], strict=False)
    (note,) = check(tmp_path, parallel="".join(f"{a}\t{b}\n" for a, b in pairs)).notes
    assert note.items == ["pairs 501 to 1000"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"gold_links": "1-1 2-2\n"}, "line 1: 2-2 is outside a pair of 2 and 2 words"),
        ({"gold_links": "0-0\n0-0\n"}, "line 2: counts words between spaces"),
        ({"gold_links": "0-0\n\n0-0\n"}, "has 3 lines for 2"),
        ({"gold_links": "1 1 1 S\n"}, "'1' is no link"),
        ({"gold_links": "0?0\n"}, "no sure link"),
        ({"parallel": ""}, "holds no pair"),
        ({"dev": "a |||\n"}, "no sentence with a reference"),
        ({"test": "a " * 6000 + "||| b\n"}, "over the limit"),
    ],
)
def test_problems_are_named(tmp_path, files, message):
    (problem,) = check(tmp_path, **{"parallel": "a b ||| c d\nja. ||| yes.\n"} | files).problems
    assert message in str(problem)
