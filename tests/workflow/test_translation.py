"""`best` and `bootstrapped` through the workflow."""

import json
from contextlib import chdir

import pytest
from click.testing import CliRunner
from project import RUN, Project, rules_of

from pictolex.cli.main import commands

TEST = {"source": "data/parallel/test.de", "target": "data/parallel/test.en"}
PARALLEL = {"source": "data/parallel/train.de", "target": "data/parallel/train.en"}
BOOTSTRAPPED = f"results/{RUN}/de-en/methods/bootstrapped.tsv"


def test_a_pair_without_parallel_text_is_back_translated(project):
    project.set("pairs.de-en.test", TEST)
    due = rules_of(project.jobs_due("translations", BOOTSTRAPPED))
    assert {"back_translate", "rank_by_back_translation", "train_best", "translate"} <= due
    assert not due & {"align", "read_dev", "tokenize"}


@pytest.mark.system
def test_from_captions_to_translations(project):
    project.set("pairs.de-en.test", TEST)
    project.run("translations", BOOTSTRAPPED)
    lines = (project.results / "de-en/translations/best.txt").read_text().splitlines()
    assert len(lines) == len((project.folder / TEST["source"]).read_text("utf-8").splitlines())
    assert all(lines)
    assert (project.folder / BOOTSTRAPPED).read_text("utf-8").startswith("source\trank\ttarget")

    project.set("translation.search.beam", 7)
    due = rules_of(project.jobs_due("translations", BOOTSTRAPPED))
    assert due == {"train_best", "translate", "evaluate_translations", "compare_translations"}


@pytest.mark.system
def test_from_parallel_text_to_translations_and_arpa(tmp_path):
    pair = {"parallel": PARALLEL, "test": TEST, "systems": "best"}
    project = Project.create(tmp_path, languages={"de": {}, "en": {}}, pairs={"de-en": pair})
    results = project.results / "de-en"
    project.run("translations", f"results/{RUN}/de-en/language-model.arpa")
    assert json.loads((results / "metrics/translation-best.json").read_text())["bleu"] > 60
    translations = (results / "translations/best.txt").read_text()
    with chdir(tmp_path):
        model = ["--model", str(results / "translators/best.safetensors")]
        typed = (tmp_path / TEST["source"]).read_bytes()
        assert CliRunner().invoke(commands, ["translate", *model], typed).stdout == translations

    project.set("translation.arpa.en", "mine.arpa")
    assert "mine.arpa: no such file" in project.run("translations", fails=True)
    (results / "language-model.arpa").rename(tmp_path / "mine.arpa")
    ran = rules_of(project.jobs_run("translations"))
    assert "train_best" in ran
    assert not ran & {"align", "train_network"}
    assert (results / "translations/best.txt").read_text() == translations
