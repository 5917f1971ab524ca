import numpy as np
import pytest

from pictolex.alignment.bitext import Text
from pictolex.errors import InputError, PictolexError
from pictolex.translation.language_model.arpa import LOG_10, read_arpa, write_arpa
from pictolex.translation.language_model.kneser_ney import estimate
from pictolex.translation.language_model.model import END, UNKNOWN, advance

# Pruned as SRILM prunes: "a b c" stays though "b c" is gone, and <unk> is absent.
PRUNED = """\\data\\
ngram 1=5
ngram 2=2
ngram 3=1

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-0.6\ta\t-0.25
-0.7\tb\t-0.125
-0.8\tc\t-0.75

\\2-grams:
-0.2\t<s> a
-0.3\ta b\t-0.4

\\3-grams:
-0.1\ta b c

\\end\\
"""


def zipf_text(sentences):
    """The same text on any NumPy, as KenLM's scores of it are kept below."""
    state, lines = 1, []
    for _ in range(sentences):
        lines.append([])
        while (state := state * 48271 % 2147483647) % 7:
            lines[-1].append(f"w{int(200 ** ((state / 2147483647) ** 2))}")
    return lines


def model_of(sentences, order):
    text = Text.from_sentences(sentences, known=["unseen"])
    return estimate(text.tokens, text.offsets, text.words, order)


def log10_scores(model, lines):
    text = Text.from_sentences(map(str.split, lines), model.words)
    known = np.where(text.tokens < len(model.words), text.tokens, UNKNOWN)
    return model.score(known, text.offsets) / LOG_10


@pytest.mark.parametrize(("sentences", "order"), [(1, 3), (5, 1), (5, 6), (400, 4)])
def test_every_state_holds_a_distribution(sentences, order):
    model = model_of(zipf_text(sentences), order)
    following = [END, UNKNOWN, *range(1, len(model.words))]
    state = model.start
    for word in np.random.default_rng(0).integers(-1, min(4, len(model.words)), 30).tolist():
        total = sum(np.exp(advance(model.table, state, other)[0]) for other in following)
        assert total == pytest.approx(1, abs=1e-5)
        state = advance(model.table, state, word)[1]


def test_scores_are_kenlms():
    """From `lmplz -o 3` and `query` on the same text."""
    lines = ["w1 w1 w2 w1", "w3 w199 unseen w1 novel", ""]
    expected = [-3.3548567, -12.967176, -0.6960129]
    assert log10_scores(model_of(zipf_text(400), 3), lines) == pytest.approx(expected, abs=1e-4)


def test_arpa_keeps_the_scores(tmp_path):
    model, lines = model_of(zipf_text(60), 4), [" ".join(s) for s in zipf_text(80)]
    write_arpa(tmp_path / "lm.arpa", model)
    again = read_arpa(tmp_path / "lm.arpa", model.words)
    assert again.words == model.words
    assert log10_scores(again, lines) == pytest.approx(log10_scores(model, lines), abs=1e-4)


@pytest.mark.parametrize(
    "saved", [PRUNED, "\ufeff" + PRUNED.replace("\n", "\r\n"), PRUNED.replace("\t", " ")]
)
def test_a_pruned_model_backs_off(tmp_path, saved):
    (tmp_path / "lm.arpa").write_bytes(saved.encode())
    expected = [-0.2 - 0.3 - 0.1 - 0.75 - 1, -0.5 - 0.7 - 0.125 - 100 - 1]
    scores = log10_scores(read_arpa(tmp_path / "lm.arpa"), ["a b c", "b z"])
    assert scores == pytest.approx(expected)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"", "not an ARPA file"),
        (PRUNED.encode("utf-16"), "not utf-8"),
        (PRUNED.replace("\\end\\", "").encode(), "cut short"),
        (PRUNED.replace("-0.2\t<s> a", "-0,2\t<s> a").encode(), "line 14: expected"),
        (PRUNED.replace("-0.2\t<s> a", "nan\t<s> a").encode(), "line 14: expected"),
        (PRUNED.replace("-0.2\t<s> a", "-0.2\ta b").encode(), "listed twice"),
        (PRUNED.replace("a b c", "c b a").encode(), "without its context"),
    ],
)
def test_a_bad_arpa_file_is_explained(tmp_path, saved, message):
    (tmp_path / "lm.arpa").write_bytes(saved)
    with pytest.raises(InputError, match=message):
        read_arpa(tmp_path / "lm.arpa")


def test_a_word_that_arpa_reserves_is_refused(tmp_path):
    with pytest.raises(PictolexError, match="cannot hold the word '<s>'"):
        write_arpa(tmp_path / "lm.arpa", model_of([["a", "<s>"]], 2))
