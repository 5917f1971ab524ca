"""The workflow on a real SLURM, and from installs outside the checkout."""

import shutil
import subprocess
import sys

import pytest
from project import ROOT, SMALL, Project

pytestmark = pytest.mark.system


def test_a_slurm_cluster_gives_the_same_dictionary(finished, tmp_path):
    project = Project.create(tmp_path)
    quickly = ["--slurm-no-account", "--slurm-keep-successful-logs"]
    quickly += ["--slurm-init-seconds-before-status-checks=2"]
    quickly += ["--seconds-between-status-checks=2", "--set-threads", "train=2"]

    output = project.call("run", "config.yaml", "lexicons", "--slurm", *quickly)

    submitted = {path.name for path in (tmp_path / ".snakemake/slurm_logs").iterdir()}
    assert {"rule_encode_photos", "rule_train", "rule_localize"} <= submitted, output
    assert not {"rule_fetch_weights", "rule_check", "rule_lexicon"} & submitted
    assert project.outputs()["de-en/lexicon.tsv"] == finished.outputs()["de-en/lexicon.tsv"]
    assert project.jobs_due("lexicons") == set()


def test_installs_work_outside_the_checkout(tmp_path):
    def pip(python, *arguments):
        subprocess.run([python, "-m", "pip", "--quiet", *arguments], check=True)

    environment = tmp_path / "mon environnement é"
    python = environment / "bin/python"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    sources = {"wheel": next(tmp_path.glob("pictolex-*.whl")), "git": f"git+{ROOT.as_uri()}"}
    for name, source in sources.items():
        pip(python, "install", "--constraint", ROOT / "constraints.txt", source)
        project = Project.create(tmp_path / f"mon projet é {name}")
        project.command = [environment / "bin/pictolex"]
        project.environment = {"PYTHONPATH": ""}

        project.call("init", "new.yaml")
        assert "data/en.tsv" in project.call("check", "new.yaml", fails=True)
        project.call("check", "config.yaml")
        project.run("--config", "method=quick", "compare=[]", "--", "all")
        assert (project.results / "report/index.html").exists()
        if name == "wheel":
            smaller = [f"{key}={SMALL[key]}" for key in ("encoder", "captioner")]
            output = project.call("demo", "--config", "demo={images_per_language: 24}", *smaller)
            assert "synthetic" in output.lower()
            assert "BLEU" in output
        else:
            assert "demo/ja-en/lexicon.tsv" in project.call("demo", "--dry-run", "--quiet=host")
        pip(python, "uninstall", "--yes", "pictolex")
    shutil.rmtree(environment)  # several gigabytes
