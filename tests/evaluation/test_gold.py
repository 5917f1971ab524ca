import pytest

from pictolex.config.corpus import TokenizerSettings
from pictolex.config.word_pairs import WordPairsFile
from pictolex.corpus.checks import Check
from pictolex.errors import Problem
from pictolex.evaluation.gold import check_gold, read_gold

LANGUAGES = ("de", TokenizerSettings(), "en", TokenizerSettings())


def checked(folder, content, source_problems=(), **options):
    (folder / "gold.txt").write_text(content)
    Check("de", list(source_problems), words=["hund", "katze", "ball"]).write(folder / "de.json")
    Check("en", words=["dog", "cat", "ball"]).write(folder / "en.json")
    file = WordPairsFile(path=folder / "gold.txt", **options)
    check_gold(file, *LANGUAGES, folder / "de.json", folder / "en.json", folder / "gold.json")
    return Check.read(folder / "gold.json")


def test_gold_holds_each_words_right_translations(tmp_path):
    (tmp_path / "gold.txt").write_text("Hund dog\nhund hound\nhund cat wrong\n")
    file = WordPairsFile.model_validate(str(tmp_path / "gold.txt"))
    assert read_gold(file, *LANGUAGES) == {"hund": {"dog", "hound"}}


def test_a_sound_dictionary_is_counted(tmp_path):
    check = checked(tmp_path, "hund\tdog\neis\tice cream\n")
    assert not check.problems
    assert check.statistics == {"first": "de", "source_words": 2, "pairs": 2, "usable_words": 1}
    assert check.notes[0].items == ["eis → ice cream"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("dog hund\ncat katze\nball ball", {}, "first: en"),
        ("hund dog\nkatze cat", {"first": "en"}, "first: de"),
        ("de en\ndog hund\ncat katze", {}, "first: en"),
        ("en de\nhund dog\nkatze cat", {}, "first: de"),
        ("chien dog\nchat cat\nball ball", {}, "almost no overlap"),
        ("", {}, "holds no word pairs"),
    ],
)
def test_faults_are_named(tmp_path, content, options, cause):
    (problem,) = checked(tmp_path, content, **options).problems
    assert cause in problem.cause


def test_a_faulty_language_is_not_blamed_on_the_dictionary(tmp_path):
    assert not checked(tmp_path, "maus mouse", [Problem("de.tsv", "no such file")]).problems
