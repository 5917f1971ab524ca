import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner
from finished_run import ENTRIES, finished_run
from gensim.models import KeyedVectors

from pictolex.api import open_run
from pictolex.cli.explore import commands
from pictolex.config.corpus import TokenizerSettings
from pictolex.config.word_pairs import WordPairsFile
from pictolex.corpus.word_pairs import read_word_pairs
from pictolex.errors import PictolexError

PAIRS = [(source, target) for source, target, _ in ENTRIES]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("project")
    finished_run(directory)
    finished_run(directory, "demo", wrong=7, seed=3)
    return directory


@pytest.fixture(autouse=True)
def _inside(project, monkeypatch):
    monkeypatch.chdir(project)


def pictolex(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(("source", "target"), [*PAIRS, ("LA\u0308UFT ", "runs")])
def test_every_word_is_looked_up_as_text(source, target):
    assert open_run().lookup(source)[0].target == target


def test_lookup_goes_both_ways_and_suggests_spellings():
    assert "hund → dog" in pictolex("lookup", "Hund").output.splitlines()[0]
    assert "straße → street" in pictolex("lookup", "street").output
    unknown = pictolex("lookup", "Strasse")
    assert unknown.exit_code == 1
    assert "Did you mean straße" in unknown.output


def test_lookup_loads_no_heavy_library():
    code = (
        "import sys; from pictolex.cli.main import commands;"
        "commands(['lookup', 'hund'], standalone_mode=False); print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "dog" in printed
    assert not {"torch", "pandas", "scipy", "numba", "matplotlib", "snakemake"} & set(printed)


def test_a_run_is_found_by_name_or_folder_or_not_at_all(project, tmp_path, monkeypatch):
    assert [open_run(run).settings.run for run in (None, "demo")] == ["words", "demo"]
    with pytest.raises(PictolexError, match="The runs here are demo, words"):
        open_run("wrods")
    with pytest.raises(PictolexError, match="name one of de-en"):
        open_run().lookup("hund", pair="de-fr")
    with pytest.raises(PictolexError, match=r"for results/words/en-de/lexicon\.tsv"):
        open_run().lookup("dog", pair="en-de")
    monkeypatch.chdir(tmp_path)
    assert open_run(project / "results/words").lookup("hund")


def test_data_frames():
    run = open_run()
    confident = run.lexicon(min_confidence=0.95)
    assert confident[["source", "rank", "target"]].to_numpy().tolist() == [["hund", 1, "dog"]]
    assert run.metrics().set_index("protocol").loc["whole_vocabulary", "p@1"] == 100
    assert np.linalg.norm(run.vectors("de").loc["null"]) == pytest.approx(1)


def test_compare():
    lines = pictolex("compare", "demo", "words").output.splitlines()
    assert lines[:2] == ["Settings that differ:", "  seed: 3 → 0"]
    assert "11 words: P@1 36.4 → 100.0, +63.6" in lines[2]
    assert lines[2].endswith("p = 0.016")


def test_muse_export_with_a_threshold_and_no_overwriting(tmp_path):
    path = tmp_path / "pairs.txt"
    assert "Wrote 6 words" in pictolex("export", path, "--min-confidence", 0.85).output
    expected = [[source, target] for source, target, confidence in ENTRIES if confidence > 0.85]
    with pytest.raises(PictolexError, match="exists"):
        pictolex("export", path)
    assert [line.split() for line in path.read_text("utf-8").splitlines()] == expected


def test_gensim_loads_the_joint_space(tmp_path):
    pictolex("export", tmp_path / "both.vec")
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "both.vec")
    assert vectors.most_similar("de:犬")[0][0] == "en:puppy"
    pictolex("export", tmp_path / "de.vec", "--language", "de", "--min-confidence", 0.95)
    assert KeyedVectors.load_word2vec_format(tmp_path / "de.vec").index_to_key == ["hund"]


def test_lift_export(tmp_path):
    pictolex("export", tmp_path / "words.lift", "--top", 2)
    entries = ElementTree.parse(tmp_path / "words.lift").findall("entry")
    paths = ("lexical-unit/form[@lang='de']/text", "sense/gloss[@lang='en']/text")
    assert [tuple(map(entry.findtext, paths)) for entry in entries] == PAIRS
    assert len({sense.get("id") for e in entries for sense in e.iter("sense")}) == 2 * len(PAIRS)


def test_the_spreadsheet_holds_text_and_reads_back_as_known_pairs(tmp_path):
    path = tmp_path / "words.xlsx"
    pictolex("export", path)
    book = openpyxl.load_workbook(path)
    cells = [(row[0], row[2]) for row in book.active.iter_rows(min_row=2)]
    assert [(source.value, target.value) for source, target in cells] == PAIRS
    assert {(cell.data_type, cell.number_format) for row in cells for cell in row} == {("s", "@")}
    book.active["F2"], book.active["F8"] = "right", "wrong"
    book.save(path)
    plain = TokenizerSettings()
    known = read_word_pairs(WordPairsFile(path=path), "de", plain, "en", plain)
    reviewed = [pair[:3] for pair in known if pair.verdict != "unchecked"]
    assert reviewed == [("hund", "dog", "right"), ("007", "1/2", "wrong")]
