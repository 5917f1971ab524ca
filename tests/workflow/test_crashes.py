"""Crashes lose nothing."""

import os
import shutil
import signal
import time

import pytest
from project import Project


def kill_once(project, happened, *arguments):
    """SIGKILL the whole workflow as soon as `happened()`."""
    process = project.start("run", "config.yaml", "--cores=2", *arguments)
    while not happened():
        assert process.poll() is None, process.communicate()[0]
        time.sleep(0.005)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


def test_killed_training_resumes_and_gives_the_same_model(project, finished):
    model = "captioners/joint/model.safetensors"
    checkpoint = project.results / "captioners/joint/checkpoint.safetensors"
    shutil.rmtree(checkpoint.parent)
    kill_once(project, checkpoint.exists, f"results/small/{model}")
    assert not (project.results / model).exists()

    output = project.run(f"results/small/{model}")

    assert "Resuming from the checkpoint" in output
    assert "Epoch 1 of 3" not in output
    assert (project.results / model).read_bytes() == (finished.results / model).read_bytes()


@pytest.mark.system
def test_a_run_killed_in_every_stage_ends_with_the_same_results(finished, tmp_path):
    project = Project.create(tmp_path)
    stages = (
        "check_language encode_photos train localize gather_words refine evaluate_lexicon report"
    )
    for rule in stages.split():
        logs = project.results / "logs"
        kill_once(project, lambda: any([*logs.glob(f"{rule}/*.log"), *logs.glob(f"{rule}.log")]))  # noqa: B023

    project.run()

    ours, theirs = project.outputs(), finished.outputs()
    assert ours.keys() == theirs.keys()
    assert [name for name in theirs if ours[name] != theirs[name]] == []


def test_a_second_process_on_the_same_run_is_turned_away(project):
    from filelock import FileLock

    project.set("ranking.neighbours", 3)
    with FileLock(project.results / ".lock"):
        assert "Another process is working on results/small" in project.run(fails=True)
