"""The record of the settings and versions that a run used."""

import platform
from importlib import metadata
from pathlib import Path
from typing import Any

from pictolex.config.run import RunSettings
from pictolex.storage.files import JsonFormat

# `settings` with every default filled in; `directory`, which its relative paths start from,
# as seen from the run's folder; and `versions`.
RUN_SETTINGS = JsonFormat("settings", 1)
LIBRARIES = ("pictolex", "torch", "timm", "numpy", "numba", "sacremoses", "sacrebleu")


def record_settings(settings: dict[str, Any], path: Path) -> None:
    directory = "/".join([".."] * len(path.parent.parts))
    versions = {"python": platform.python_version()} | {n: metadata.version(n) for n in LIBRARIES}
    RUN_SETTINGS.write(path, {"settings": settings, "directory": directory, "versions": versions})


def recorded_settings(path: Path) -> RunSettings:
    """The settings, with paths that lead to the same files from any working directory."""
    record = RUN_SETTINGS.read(path)
    directory = (path.parent.absolute() / record["directory"]).resolve()
    folders = {name: directory / record["settings"][name] for name in ("data_dir", "cache_dir")}
    return RunSettings.model_validate(record["settings"] | folders, context={"data_dir": directory})
