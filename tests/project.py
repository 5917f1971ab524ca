"""A small user's project that runs through the real workflow."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from pictolex.demo.data import write_demo_data

ROOT = Path(__file__).parent.parent
RUN = "small"
SMALL = {
    "run": RUN,
    "languages": {
        code: {"captions": f"data/{code}/captions.tsv", "images": f"data/{code}/images"}
        for code in ("de", "en")
    },
    "pairs": {"de-en": {"gold": "data/gold/de-en.tsv"}},
    "compare": ["fused", "cnn-mean"],
    "device": "cpu",
    "encoder": {"model": "resnet18.a1_in1k", "image_size": 64},
    "captioner": {"width": 32, "epochs": 3, "batch_size": 16, "weight_decay": 0.0001},
    "evaluation": {"meteor": False, "resamples": 100},
}


@dataclass
class Project:
    folder: Path
    command: list = field(default_factory=lambda: [sys.executable, "-m", "pictolex"])
    environment: dict = field(default_factory=dict)

    @classmethod
    def create(cls, folder, **settings):
        write_demo_data(folder / "data", 24)
        project = cls(folder)
        project.write_config(SMALL | settings)
        return project

    def copy(self, folder):
        shutil.copytree(self.folder, folder, symlinks=True)
        return Project(folder, self.command, dict(self.environment))

    @property
    def results(self):
        return self.folder / "results" / RUN

    @property
    def config(self):
        return yaml.safe_load((self.folder / "config.yaml").read_text())

    def write_config(self, config):
        (self.folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    def set(self, path, value):
        """Change one setting, such as `captioner.width`."""
        config = node = self.config
        *parents, last = path.split(".")
        for key in parents:
            node = node.setdefault(key, {})
        node[last] = value
        self.write_config(config)

    def start(self, *arguments):
        return subprocess.Popen(
            [*self.command, *arguments],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def call(self, *arguments, fails=False):
        process = self.start(*arguments)
        output = process.communicate(timeout=900)[0]
        assert bool(process.returncode) == fails, output
        return output

    def run(self, *arguments, fails=False):
        return self.call("run", "config.yaml", "--cores=2", *arguments, fails=fails)

    def jobs_run(self, *arguments):
        """Run, and return the jobs that ran, named as their logs are: `tokenize/de`."""
        before = self._logs()
        self.run(*arguments)
        return {job for job, time in self._logs().items() if time != before.get(job)}

    def jobs_due(self, *arguments):
        """The same from a dry run."""
        lines = self.call(
            "run", "config.yaml", *arguments, "--dry-run", "--quiet=host"
        ).splitlines()
        logs = (line.split("/logs/")[1] for line in lines if line.startswith("    log: "))
        return {log.removesuffix(".log") for log in logs}

    def outputs(self):
        """The content of every result, without logs, timings and work in progress."""
        passing = {"logs", "benchmarks", "features", "times.js", "checkpoint.safetensors"}
        files = {path.relative_to(self.results): path for path in self.results.rglob("[!.]*")}
        return {
            str(name): path.read_bytes()
            for name, path in files.items()
            if path.is_file() and not passing & set(name.parts)
        }

    def cached_shards(self):
        return {path: path.stat().st_ino for path in self.folder.rglob("*.grids")}

    def _logs(self):
        logs = self.results / "logs"
        return {
            str(path.relative_to(logs).with_suffix("")): path.stat().st_mtime_ns
            for path in logs.rglob("*.log")
        }


def rules_of(jobs):
    return {job.split("/")[0] for job in jobs}
