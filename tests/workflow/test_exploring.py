"""The API and the reports on a run that the workflow made."""

import re

import numpy as np
import pytest
from PIL import Image
from project import ROOT, RUN

from pictolex.api import open_run
from pictolex.errors import PictolexError


@pytest.fixture(scope="module")
def run(finished):
    return open_run(finished.results)


@pytest.fixture
def photo(finished):
    return finished.folder / "data/fr/images/fr-0000.jpg"


def test_a_run_ends_with_its_scores_and_files(finished, run):
    output = (finished.folder / "output.txt").read_text()
    scores = run.metrics().query("protocol == 'whole_vocabulary'").set_index("method")["p@1"]
    assert f"cnn-mean {scores['cnn-mean']:.1f}" in output
    assert f"results/{RUN}/report/index.html" in output
    assert "synthetic" not in output


def test_a_new_photo_is_captioned_in_each_language(run, photo):
    captions = run.caption(photo)
    assert list(captions) == ["de", "en"]
    for language, caption in captions.items():
        assert set(re.findall(r"\w+", caption)) <= set(run.vectors(language).index)


def test_a_sentence_is_grounded_in_its_own_language(run, photo, tmp_path):
    grounding = run.ground(photo, r"Zwei $\Zebras$ und ein Bild.")
    assert grounding.language == "de"
    assert "zebras" in grounding.unknown
    np.testing.assert_allclose(grounding.weights.sum(axis=(1, 2)), 1, atol=1e-4)
    for name in ("words.png", "words.svg"):
        grounding.draw(tmp_path / name)
    assert Image.open(tmp_path / "words.png").width > 1000
    assert ">zebras (unknown)<" in (tmp_path / "words.svg").read_text("utf-8")
    with pytest.raises(PictolexError, match="the photo itself"):
        grounding.draw(photo)


def test_what_cannot_be_grounded_is_refused(run, photo, finished):
    with pytest.raises(PictolexError, match="cannot be read as a photo"):
        run.ground(finished.folder / "config.yaml", "ein Bild")
    with pytest.raises(PictolexError, match="none of the words"):
        run.ground(photo, "Xylophon.")
    with pytest.raises(PictolexError, match="the limit is 100"):
        run.ground(photo, "ein " * 101)


def test_the_documented_python_runs(finished, monkeypatch):
    code = re.findall(r"```python\n(.*?)```", (ROOT / "docs/commands.md").read_text("utf-8"), re.S)[
        0
    ]
    monkeypatch.chdir(finished.folder)
    names = {}
    exec(code.replace('"demo"', repr(RUN)).replace("Katze", "Bild"), names)
    assert names["best"].source == "bild"
    assert "fused" in set(names["scores"]["method"])


@pytest.mark.system
def test_snakemakes_own_report_holds_the_results(project):
    project.run("--report", "report.html")
    assert "results.html" in (project.folder / "report.html").read_text("utf-8")
