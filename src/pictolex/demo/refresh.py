"""Draws the demo's corpus when it is missing or out of date."""

from pathlib import Path

from pictolex.config.run import DemoSettings
from pictolex.errors import InputError, Problem
from pictolex.storage.files import write_lines
from pictolex.storage.fingerprints import fingerprint


def refresh_demo_data(folder: Path, settings: DemoSettings, cache_dir: Path) -> None:
    stamp, key = folder / ".drawn", fingerprint(settings, [Path(__file__)], cache_dir)
    if not stamp.exists() and any(folder.glob("*")):
        raise InputError(Problem(folder, "is not empty, and the demo would draw over its files"))
    if not stamp.exists() or stamp.read_text().strip() != key:
        from pictolex.demo.data import write_demo_data

        write_lines(stamp, ["unfinished"])
        write_demo_data(folder, settings.images_per_language)
        write_lines(stamp, [key])
