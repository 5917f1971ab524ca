"""The translators and `bootstrapped`, through the workflow."""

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


@pytest.mark.system
def test_the_papers_systems_translate_and_rerun_exactly(tmp_path):
    dev = {"source": "data/parallel/dev.de", "target": "data/parallel/dev.en"}
    systems = ["model4", "chunk3", "chunk3+"]
    pair = {"parallel": PARALLEL, "dev": dev, "test": TEST, "systems": systems}
    project = Project.create(tmp_path, languages={"de": {}, "en": {}}, pairs={"de-en": pair})
    project.set("chunks.tuning_rounds", 1)
    results = project.results / "de-en"

    assert "BLEU of the sentences" in project.run()

    scores = json.loads((results / "metrics/translations.json").read_text())["systems"]
    assert all(scores[system]["bleu"] > 50 for system in systems)
    chunked = (results / "chunks/train.txt").read_text("utf-8").splitlines()
    assert len(chunked) == len((tmp_path / PARALLEL["source"]).read_text("utf-8").splitlines())
    with chdir(tmp_path):
        typed = CliRunner().invoke(commands, ["translate", "--system=chunk3+"], "\nQuux\n")
    assert typed.stdout.lower() == "\nquux\n"

    project.set("chunks.model.rounds", 2)
    due = project.jobs_due("translations")
    assert {"train_chunks/de-en", "tune_translator/de-en.chunk3"} <= due
    assert not {"align/de-en.model4", "tune_translator/de-en.model4"} & due
    project.set("chunks", {"tuning_rounds": 2})
    assert "train_chunks" not in rules_of(project.jobs_due("translations"))
