"""A project with parallel text and no images, through the workflow and `pictolex align`."""

import json
from contextlib import chdir

import pytest
from click.testing import CliRunner
from project import RUN, Project

from pictolex.cli.main import commands
from pictolex.errors import PictolexError

NOUNS = {"Hund": "dog", "Bär": "bear", "Wal": "whale"}
VERBS = {"läuft": "runs", "schläft": "sleeps", "isst": "eats"}
PAIRS = [
    f"{noun} {verb} . ||| the {NOUNS[noun]} {VERBS[verb]} ." for noun in NOUNS for verb in VERBS
]
LINKS = "0-1 1-2 2-3"
TARGETS = ("alignments", "lexicons", f"results/{RUN}/settings.json")


def test_from_text_to_links_and_back(tmp_path):
    project = Project(tmp_path)
    pair = {"parallel": "pairs.txt", "gold_links": "gold.txt"}
    config = {"run": RUN, "languages": {"de": {}, "en": {}}, "pairs": {"de-en": pair}}
    project.write_config(config | {"alignment": {"models": "best"}})
    (tmp_path / "pairs.txt").write_text("\n".join([*PAIRS * 5, "", PAIRS[0]]), "utf-8")
    (tmp_path / "gold.txt").write_text(f"{LINKS} 0?0\n")

    project.run(*TARGETS)

    results = project.results / "de-en"
    lines = (results / "alignments/best.txt").read_text().splitlines()
    assert len(lines) == 47
    assert lines[45] == ""
    assert json.loads((results / "metrics/alignment-best.json").read_text())["aer"] == 0
    assert "\nbär\t1\tbear\t" in (results / "lexicon.tsv").read_text("utf-8")

    def align(text, *options):
        with chdir(tmp_path):
            return CliRunner().invoke(commands, ["align", *options], text, catch_exceptions=False)

    result = align("\ufeffHund läuft.\tThe dog runs.\r\n\r\n")
    assert result.stdout == f"{lines[0]}\n\n"
    assert "1 of 2 pairs" in result.stderr
    stored = ("--model", str(results / "aligners/best.safetensors"), "--words")
    assert align(PAIRS[0], *stored).stdout == f"{PAIRS[0].lower()} ||| {lines[0]}\n"
    assert align("").stdout == ""
    with pytest.raises(PictolexError, match="has not been made"):
        align(PAIRS[0], "--model", "hmm")

    # Gold and another aligner's settings train nothing again.
    (tmp_path / "gold.txt").write_text(f"{LINKS}\n")
    project.set("alignment.ibm.classes", 7)
    checks = {"check_parallel/de-en", "check", "record_settings"}
    assert project.jobs_due(*TARGETS) == {"evaluate_links/de-en.best", *checks}
