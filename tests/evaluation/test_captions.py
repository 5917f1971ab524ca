import pyarrow as pa
import pytest

from pictolex.evaluation.captions import evaluate_captions


def table(**captions):
    return pa.table({"digest": list(captions), "tokens": [c.split() for c in captions.values()]})


REFERENCES = table(a="a dog runs on grass .", b="two men ride their bikes .")


def test_perfect_captions_whatever_the_punctuation():
    generated = table(b="two men ride their bikes", a="a dog runs , on grass !")
    scores = evaluate_captions(generated, REFERENCES, meteor=False)
    assert (scores["photos"], scores["bleu4"], scores["cider"]) == (2, 100, 1000)


def test_says_when_java_is_absent(monkeypatch):
    monkeypatch.setenv("PATH", "")
    scores = evaluate_captions(REFERENCES, REFERENCES, meteor=True)
    assert "meteor" not in scores
    assert "needs Java" in scores["notes"][0]


def test_nothing_to_score():
    assert evaluate_captions(table(c="a cat"), REFERENCES, meteor=False)["photos"] == 0


@pytest.mark.system
def test_meteor():
    assert evaluate_captions(REFERENCES, REFERENCES, meteor=True)["meteor"] == 100
