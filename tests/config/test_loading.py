import re

import pytest
from project import ROOT

from pictolex.config.loading import load_settings, read_config
from pictolex.config.reference import reference, starter_config
from pictolex.errors import InputError

LEAST = """\
run: mine
languages:
  en: {captions: en.tsv, images: en}
  de: {captions: de.tsv, images: de}
pairs:
  de-en: {gold: gold.txt}
"""


def load(tmp_path, text):
    path = tmp_path / "config.yaml"
    path.write_text(text, "utf-8")
    return load_settings(read_config(path), [path])


def problems(tmp_path, text):
    with pytest.raises(InputError) as caught:
        load(tmp_path, text)
    return [(problem.line, problem.cause) for problem in caught.value.problems]


def test_every_problem_is_reported_at_once_with_its_line(tmp_path):
    text = LEAST.replace("images: de", "imagse: de") + (
        "  de-fr: {}\ncaptioner:\n  width: wide\nepochs: 3\nseed: 1\nseed: 2\nmethod: best\n"
    )

    found = dict(problems(tmp_path, text))

    assert list(found) == [4, 7, 9, 10, 12, 13]
    assert found[4] == "languages.de.imagse: unknown setting; did you mean `images`?"
    assert found[7].startswith("pairs.de-fr: does not join two of the languages (en, de)")
    assert re.match("captioner.width: .*integer.*not 'wide'", found[9])
    assert found[10] == "epochs: unknown setting; it belongs under `captioner`"
    assert found[12] == "`seed` is given twice"
    assert "'refined'" in found[13]


@pytest.mark.parametrize("code", ["pt-BR", "zh_Hans", "no", "sr-Latn-RS"])
def test_a_pair_is_looked_up_and_never_split(tmp_path, code):
    settings = load(tmp_path, LEAST.replace("  de", f"  {code}"))

    pair = settings.directions[f"{code}-en"]
    assert (pair.source, pair.target, [name for name, _ in pair.gold]) == (code, "en", ["gold"])
    assert settings.directions[f"en-{code}"].gold == []


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("run: mine", "run: ../up", 1, "must start with a letter"),
        ("run: mine\n", "", None, "run: is required"),
        (", images: de}", "}", 4, "needs `captions` and `images`"),
        ("images: de}", "images: de", 5, "not valid YAML"),
        ("images: de}", "images: de, encoding: utf-9}", 4, "no text encoding"),
        ("pairs:", "  de/x: {}\npairs:", 5, "no language code"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, line, cause):
    [(found_line, found_cause)] = problems(tmp_path, LEAST.replace(old, new))

    assert found_line == line
    assert cause in found_cause


def test_spellings_of_a_value_give_the_same_settings(tmp_path):
    plain = load(tmp_path, LEAST + "captioner: {learning_rate: 0.0001, dropout: 0.0}")

    other = "\ufeff" + LEAST.replace("\n", "\r\n") + "captioner: {dropout: 0, learning_rate: 1e-4}"

    assert load(tmp_path, other) == plain


def test_the_starter_config_shows_the_defaults(tmp_path):
    least, optional = "\n".join(starter_config()).split("# Everything below")
    uncommented = re.sub(r"(?m)^# ", "", optional.split("\n", 1)[1])

    assert load(tmp_path, least + uncommented) == load(tmp_path, least)


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*/*.yaml")), ids=lambda path: path.stem)
def test_a_shipped_config_is_valid_and_named_for_its_file(path):
    assert load_settings(read_config(path), [path]).run == path.stem


def test_the_reference_is_current():
    """`make docs` rewrites it."""
    assert (ROOT / "config/README.md").read_text("utf-8").splitlines() == "\n".join(
        reference()
    ).splitlines()


def test_the_thorough_preset_yields_to_what_the_config_says(tmp_path):
    settings = load(tmp_path, LEAST + "preset: thorough\nrefinement: {rounds: 7}\n")

    assert settings.method == "bootstrapped"
    assert (settings.refinement.rounds, settings.refinement.context_words) == (7, 1500)
    assert load(tmp_path, LEAST).method == "refined"
