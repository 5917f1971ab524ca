"""The tutorial's own configs and commands, on small files."""

import json
import re
import shlex
import shutil

import pandas as pd
import pytest
import yaml
from project import ROOT, SMALL, Project

from pictolex.api import open_run
from pictolex.demo.data import write_demo_data

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.S)
SMALL_MODELS = {key: SMALL[key] for key in ("compare", "encoder", "captioner", "evaluation")}


def lay_out_files(folder):
    drawn = folder / "drawn"
    write_demo_data(drawn, 40)
    shutil.move(drawn / "de/images", folder / "photos")
    pd.read_table(drawn / "de/captions.tsv").to_excel(folder / "captions.xlsx", index=False)
    (folder / "coco/annotations").mkdir(parents=True)
    shutil.move(drawn / "en/images", folder / "coco/val2017")
    rows = pd.read_table(drawn / "en/captions.tsv")
    ids, names = pd.factorize(rows["image"])
    coco = {
        "images": [{"id": number, "file_name": name} for number, name in enumerate(names)],
        "annotations": rows.assign(image_id=ids)[["image_id", "caption"]].to_dict("records"),
    }
    (folder / "coco/annotations/captions_val2017.json").write_text(json.dumps(coco))


@pytest.mark.system
def test_the_tutorial_ends_with_a_reviewed_dictionary(tmp_path):
    lay_out_files(tmp_path)
    project, trained = Project(tmp_path), set()
    for kind, text in BLOCKS:
        if kind == "yaml":
            project.write_config(yaml.safe_load(text) | SMALL_MODELS)
        elif kind == "tsv":
            (tmp_path / "de-en.known.tsv").write_text(text, "utf-8")
        elif kind == "sh":
            for line in text.splitlines():
                project.call(*shlex.split(line.removeprefix("pictolex ")))
            trained |= {path.stat().st_mtime_ns for path in tmp_path.rglob("joint/curve.json")}

    run = open_run(tmp_path / "results/my-corpus")
    assert run.lookup("Katze")[0].target == "cat"
    assert "house" not in [translation.target for translation in run.lookup("Baum")]
    assert len(trained) == 1
    assert ">katze<" in (tmp_path / "dictionary.lift").read_text("utf-8")
    assert (tmp_path / "katze.png").exists()
