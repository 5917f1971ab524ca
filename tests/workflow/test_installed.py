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


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_works_outside_the_checkout(source, tmp_path):
    def pip(python, *arguments):
        subprocess.run([python, "-m", "pip", "--quiet", *arguments], check=True)

    environment = tmp_path / "mon environnement é"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        requirement = next(tmp_path.glob("pictolex-*.whl"))
    pip(
        environment / "bin/python", "install", "--constraint", ROOT / "constraints.txt", requirement
    )
    project = Project.create(tmp_path / "mon projet é")
    project.command = [environment / "bin/pictolex"]
    project.environment = {"PYTHONPATH": ""}

    project.call("init", "new.yaml")
    assert "data/en.tsv" in project.call("check", "new.yaml", fails=True)
    project.call("check", "config.yaml")
    project.run()
    smaller = [f"{key}={SMALL[key]}" for key in ("encoder", "captioner")]
    output = project.call("demo", "--config", "demo={images_per_language: 24}", *smaller)

    assert (project.results / "report/index.html").exists()
    assert "synthetic" in output.lower()
    shutil.rmtree(environment)  # several gigabytes
