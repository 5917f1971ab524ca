"""The feature cache's size, and freeing the parts of it that have gone unused."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pictolex.storage.files import PARTIAL_SUFFIX
from pictolex.vision.shards import read_shards, shard_files

DAY = 86_400


@dataclass(frozen=True)
class Usage:
    encoder: str
    photos: int
    size: int
    idle_days: float


def cache_usage(cache_dir: Path) -> list[Usage]:
    usage = []
    for folder in sorted(cache_dir.glob("features/*")):
        if shards := read_shards(folder):
            photos = {photo for shard in shards for photo in shard.photos}
            size = sum(path.stat().st_size for path in folder.iterdir())
            idle = min(_idle_days(shard.index) for shard in shards)
            usage.append(Usage(folder.name, len(photos), size, idle))
    return usage


def prune_cache(cache_dir: Path, idle_days: float) -> int:
    """Delete shards unused for this long, and what killed jobs left. Return the bytes freed."""
    doomed = []
    for path in cache_dir.glob("features/*/*"):
        with suppress(FileNotFoundError):
            if path.suffix == ".json" and _idle_days(path) >= idle_days:
                doomed += shard_files(path)
            elif _is_leftover(path) and _idle_days(path) >= 1 / 24:  # not a running job's
                doomed.append(path)
    freed = 0
    for path in doomed:
        with suppress(FileNotFoundError):
            size = path.stat().st_size
            path.unlink()
            freed += size
    return freed


def _is_leftover(path: Path) -> bool:
    unindexed = path.suffix in (".grids", ".pooled") and not path.with_suffix(".json").exists()
    return unindexed or path.suffix == PARTIAL_SUFFIX


def _idle_days(path: Path) -> float:
    return (time.time() - path.stat().st_mtime) / DAY
