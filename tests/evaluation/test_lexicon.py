import csv

import numpy as np
import pyarrow as pa
import pytest

from pictolex.corpus.tables import Corpus
from pictolex.evaluation.lexicon import evaluate_lexicon, read_confidence
from pictolex.evaluation.lexicon_statistics import paired_test, summarize
from pictolex.evaluation.lexicon_words import GoldWords
from pictolex.lexicon.scores import Product, Scores
from pictolex.lexicon.table import write_lexicon

GERMAN, ENGLISH = ["hund", "rot", "läuft", "haus"], ["the", "dog", "red", "running", "house"]
MATRIX = [[9, 8, 0, 0, 0], [0, 1, 5, 0, 0], [3, 3, 3, 3, 4], [0, 0, 0, 0, 1]]
GOLD = {"hund": {"dog", "hound"}, "rot": {"red"}, "läuft": {"running"}, "zelt": {"tent"}}


def scores_of(matrix, source=GERMAN, target=ENGLISH):
    term = Product(np.array(matrix, np.float32), np.eye(len(target), dtype=np.float32))
    return Scores(source, target, {"visual": term})


def evaluate(dictionaries, known=(), confidence=None, languages=("de", "en")):
    corpora = [
        Corpus(pa.table({"digest": ["a", "b"]}), GERMAN, np.array([300, 60, 7, 5])),
        Corpus(pa.table({"digest": ["b", "c"]}), ENGLISH, np.ones(5)),
    ]
    gold = GoldWords.gather(dictionaries, languages, known, corpora)
    return evaluate_lexicon(scores_of(MATRIX), gold, confidence or {}, 200)


def test_scores_worked_by_hand():
    metrics = evaluate({"gold": GOLD})
    result = metrics["dictionaries"]["gold"]
    assert metrics["shared_photos"] == 1
    assert result["ranks"] == {"hund": 2, "rot": 1, "läuft": 5}
    assert (result["words"], result["gold_words"], result["coverage"]) == (3, 4, 75)
    assert result["whole_vocabulary"]["mrr"] == pytest.approx((1 / 2 + 1 + 1 / 5) / 3, abs=1e-4)
    assert result["dictionary_candidates"]["mrr"] == pytest.approx((1 + 1 + 1 / 3) / 3, abs=1e-4)
    assert result["all_gold_words"]["p@5"] == 75
    parts = {name: part["mrr"] for name, part in result["by_part_of_speech"].items()}
    assert parts == {"noun": 0.5, "adjective": 1, "verb": 0.2}
    bands = {name: band["mrr"] for name, band in result["by_frequency"].items()}
    assert bands == {"200+": 0.5, "50–199": 1, "1–9": 0.2}


def test_precision_equals_that_of_the_written_file_despite_ties(tmp_path):
    random = np.random.default_rng(0)
    source, target = [f"s{i}" for i in range(80)], [f't"{i}' for i in range(60)]
    scores = scores_of(random.integers(0, 4, (80, 60)), source, target)
    gold = {word: set(random.choice(target, 3).tolist()) for word in [*source, "absent"]}
    write_lexicon(tmp_path / "lexicon.tsv", scores)
    with (tmp_path / "lexicon.tsv").open(newline="") as file:
        hits = [r for r in csv.DictReader(file, delimiter="\t") if r["target"] in gold[r["source"]]]
    GoldWords.gather({"g": gold}, ("x", "y")).save(tmp_path / "g")
    confidence = read_confidence(tmp_path / "lexicon.tsv")
    result = evaluate_lexicon(scores, GoldWords.load(tmp_path / "g"), confidence, 100)
    for k in (1, 5, 10, 20):
        right = len({row["source"] for row in hits if int(row["rank"]) <= k})
        found = result["dictionaries"]["g"]["all_gold_words"][f"p@{k}"]
        assert found == pytest.approx(100 * right / 81, abs=1e-4)


def test_reviewed_words_are_not_scored_and_change_the_signature():
    plain, reviewed = (evaluate({"g": GOLD}, k)["dictionaries"]["g"] for k in ((), {"rot", "zelt"}))
    assert reviewed["ranks"] == {"hund": 2, "läuft": 5}
    assert (reviewed["known_words_left_out"], reviewed["coverage"]) == (2, 100)
    assert plain["signature"] != reviewed["signature"]


def test_a_further_dictionary_is_also_scored_on_its_own_words():
    result = evaluate({"tuning": GOLD, "other": {"hund": {"dog"}, "haus": {"house"}}})
    own = result["dictionaries"]["other"]["not_in_first_dictionary"]["whole_vocabulary"]
    assert (own["words"], own["p@1"]) == (1, 100)


def test_precision_against_coverage():
    confidence = {"hund": 0.5, "rot": 0.9, "läuft": 0.1}
    result = evaluate({"g": GOLD}, confidence=confidence)["dictionaries"]["g"]["by_confidence"]
    assert result["most_confident_third"]["p@1"] == 100
    assert [round(point["p@1"]) for point in result["curve"]] == [100, 50, 33]


def test_no_gold_no_covered_word_and_no_english():
    assert evaluate({})["dictionaries"] == {}
    empty = evaluate({"g": {"zelt": {"tent"}}}, confidence={"rot": 1})["dictionaries"]["g"]
    assert (empty["whole_vocabulary"], empty["all_gold_words"]["p@1"]) == ({"words": 0}, 0)
    assert not evaluate({"g": GOLD}, languages=("de", "fr"))["dictionaries"]["g"][
        "by_part_of_speech"
    ]


def test_the_interval_has_the_binomial_width():
    low, high = summarize(np.repeat([1, 30], 500), 4000)["intervals"]["p@1"]
    assert (low, high) == pytest.approx((46.9, 53.1), abs=0.3)


def test_the_paired_test_counts_only_disagreements():
    first = dict.fromkeys("abcdef", 2) | dict.fromkeys("ghij", 1) | {"only here": 1}
    result = paired_test(first, dict.fromkeys("abcdefghij", 1))
    assert (result.words, result.first, result.second) == (10, 40, 100)
    assert (result.difference, result.p_value) == pytest.approx((60, 2 / 2**6))
    assert paired_test(first, first).p_value == 1
    assert paired_test(first, {}) is None
