import json

import numpy as np
import pytest
from finished_run import MARKUP, SECRET, build_report, finished_run
from PIL import Image
from scipy import sparse

from pictolex.explore.evidence import evidence
from pictolex.lexicon.refinement.confidence import VERDICT
from pictolex.lexicon.scores import Entries, Product, Scores
from pictolex.report.examples import split_at
from pictolex.report.summary import closing_summary
from pictolex.report.thumbnails import THUMBNAIL_BYTES, thumbnail


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    run = finished_run(tmp_path_factory.mktemp("report"), demo={})
    build_report(run)
    return run


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def data(path):
    return json.loads(path.read_text("utf-8").strip().removeprefix("deliver(")[:-1])


def test_nothing_private_is_sent_along(run):
    everything = b"".join(contents(run.path / "report").values())
    assert SECRET.encode() not in everything
    assert b"private folder" not in everything
    photos = list(run.path.glob("report/languages/photos/*"))
    assert photos
    assert not any(Image.open(photo).getexif() for photo in photos)


def test_markup_in_the_input_is_escaped(run):
    page = (run.path / "report/index.html").read_text("utf-8")
    assert MARKUP not in page
    assert "&lt;/script&gt;&lt;img" in page


def test_an_example_marks_the_whole_word_as_it_was_written(run):
    examples = data(run.path / "report/languages/words/de/0.js")
    assert examples[2] == [["de2", "AP8AAA==", "", "Straße", ", straßex."]]


@pytest.mark.parametrize(
    ("caption", "word", "repeat", "parts"),
    [
        ("A cat and a dog", "a", 1, ("A cat and ", "a", " dog")),
        ("İki IŞIK", "ışık", 0, ("İki ", "IŞIK", "")),
        ("Er la\u0308uft", "läuft", 0, ("Er ", "läuft", "")),
        ("白い犬と黒い犬", "犬", 1, ("白い犬と黒い", "犬", "")),
    ],
)
def test_the_marked_word_is_the_heat_maps_own(caption, word, repeat, parts):
    assert split_at(caption, word, repeat) == parts


def test_the_report_is_the_same_every_time(run):
    before = contents(run.path / "report")
    assert contents(build_report(run)) == before


def test_the_closing_summary_calls_the_demo_synthetic(run):
    summary = closing_summary(run)
    for part in ("synthetic", "hund → dog", "fused 100.0", "report/index.html"):
        assert part in summary


def test_a_run_without_gold_captioner_or_shareable_photos(tmp_path):
    run = finished_run(tmp_path, gold=False, method="cnn-mean", report={"photos": False})
    folder = build_report(run)
    assert "no gold words" in (folder / "results.html").read_text("utf-8")
    assert not list(folder.rglob("*.webp"))
    assert data(folder / "languages/words/de/0.js")[0] == [["", "", "", "Hund", ", hundx."]]


def test_an_unusable_dictionary_is_called_so(tmp_path):
    run = finished_run(tmp_path, gold=False, method="quick")
    verdict = {"usable": False, "expected_precision": 0.1, "message": "They share too little."}
    VERDICT.write(run.path / "de-en/verdicts/quick.json", verdict)
    page = (build_report(run) / "index.html").read_text("utf-8")
    assert page.index("They share too little.") < page.index("<main")
    assert "WARNING: They share too little." in closing_summary(run)


def test_the_size_limit_holds_and_every_word_stays(tmp_path):
    entries = [(f"wort{number}", f"word{number}", 0.5) for number in range(2000)]
    run = finished_run(tmp_path, gold=False, entries=entries, report={"megabytes": 1})
    folder = build_report(run)
    assert sum(map(len, contents(folder).values())) < 1e6
    words = [entry for path in folder.glob("pairs/de-en/[0-9]*.js") for entry in data(path)]
    assert len(words) == 2000
    assert 2 <= min(map(len, words)) < 11


def test_a_thumbnail_of_noise_fits_its_share(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (224, 224, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png")
    assert len(thumbnail(tmp_path / "noise.png")) <= THUMBNAIL_BYTES


def test_the_evidence_adds_up_to_the_score():
    a, b, c = np.random.default_rng(0).random((3, 4, 4), np.float32)
    x, y = sparse.csr_array(b), sparse.csr_array(c)
    terms = {"a": Product(a, b), "b": Product(x, y), "c": Product(a, y), "d": Entries(x)}
    scores = Scores(list("abcd"), list("efgh"), terms)
    sources, targets = np.array([3, 0, 0]), np.array([1, 2, 0])
    expected = scores.rows(np.arange(4))[sources, targets]
    assert sum(evidence(scores, sources, targets).values()) == pytest.approx(expected)
