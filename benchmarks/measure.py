"""Runs a command as a user would, and measures it."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import yaml


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    peak_mb: float  # the most that one process held, without the files that it mapped


def measure(command: list[Any], folder: Path, stdin: Path | None = None) -> Measured:
    with tempfile.TemporaryFile("w+") as output, Path(stdin or os.devnull).open("rb") as source:
        start, cpu_start, peak = time.perf_counter(), sum(os.times()[2:4]), 0
        process = psutil.Popen(command, cwd=folder, stdin=source, stdout=output, stderr=output)
        while True:
            with suppress(psutil.Error):
                for member in (process, *process.children(recursive=True)):
                    memory = member.memory_info()
                    peak = max(peak, memory.rss - getattr(memory, "shared", 0))
            with suppress(psutil.TimeoutExpired):
                status = process.wait(0.2)
                break
        if status:
            output.seek(0)
            raise subprocess.SubprocessError(f"{command} failed:\n{output.read()[-4000:]}")
    return Measured(time.perf_counter() - start, sum(os.times()[2:4]) - cpu_start, peak / 1e6)


def pictolex(folder: Path, *arguments: Any, stdin: Path | None = None) -> Measured:
    return measure([sys.executable, "-m", "pictolex", *arguments], folder, stdin)


@dataclass(frozen=True)
class Run:
    """A config, run in a working folder of its own."""

    folder: Path
    config: dict[str, Any]
    threads: int

    @property
    def results(self) -> Path:
        return self.folder / "results" / str(self.config["run"])

    def changed(self, **settings: Any) -> "Run":
        return Run(self.folder, self.config | settings, self.threads)

    def make(self, *targets: str) -> Measured:
        """A target with a slash is a path in the run's results."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config))
        paths = [f"results/{self.config['run']}/{t}" if "/" in t else t for t in targets]
        return pictolex(self.folder, "run", "config.yaml", f"--cores={self.threads}", *paths)

    def job_seconds(self, rule: str, column: str = "s") -> list[float]:
        """What Snakemake recorded for each of a rule's jobs, start-up included."""
        folder = self.results / "benchmarks"
        seconds = []
        for path in [*folder.glob(f"{rule}/*.tsv"), *folder.glob(f"{rule}.tsv")]:
            with path.open() as file:
                seconds += [float(row[column]) for row in csv.DictReader(file, delimiter="\t")]
        return seconds


def show(
    work: str, figure: str, measured: Measured | None = None, ratio: float | None = None
) -> None:
    cells = (f"{ratio:.1f}×" if ratio else "", f"{measured.peak_mb:,.0f} MB" if measured else "")
    print(f"{work:<52}{figure:<38}{cells[0]:>7}{cells[1]:>11}", flush=True)
