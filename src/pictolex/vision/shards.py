"""The feature cache's files.

A shard is three files named for their content: `NAME.grids` and `NAME.pooled` hold raw float16
rows, one a photo, and `NAME.json` says whose they are, with a checksum for each. The index is
written last, so a shard without one does not exist.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
import xxhash

from pictolex.storage.digests import digest_of
from pictolex.storage.files import JsonFormat, atomic_path

INDEX = JsonFormat("feature-shard", 1)
Kind = Literal["grids", "pooled"]
log = logging.getLogger(__name__)


def write_shard(folder: Path, photos: Sequence[str], rows: dict[Kind, np.ndarray]) -> None:
    index = {
        "photos": list(photos),
        "shapes": {kind: array.shape[1:] for kind, array in rows.items()},
        "checksums": {kind: [_checksum(row) for row in array] for kind, array in rows.items()},
    }
    stem = folder / digest_of(index)
    for kind, array in rows.items():
        with atomic_path(stem.with_suffix(f".{kind}")) as scratch:
            scratch.write_bytes(array.data)
    INDEX.write(stem.with_suffix(".json"), index)


@dataclass(frozen=True, eq=False)
class Shard:
    index: Path
    photos: list[str]
    shapes: dict[str, list[int]]
    checksums: dict[str, list[str]]

    def rows(self, kind: Kind) -> np.ndarray:
        return _mapped(self, kind)

    def is_intact(self, kind: Kind, rows: Sequence[int]) -> bool:
        try:
            return all(_checksum(self.rows(kind)[r]) == self.checksums[kind][r] for r in rows)
        except (FileNotFoundError, ValueError):  # gone, or too short
            return False


def read_shards(folder: Path) -> list[Shard]:
    shards = []
    for index in sorted(folder.glob("*.json")):
        try:
            content = INDEX.read(index)
        except FileNotFoundError:  # another run has just removed it
            continue
        except ValueError:
            content = {}
        if digest_of(content) == index.stem:
            shards.append(Shard(index, **content))
        else:
            discard_damaged(index)
    return shards


def discard_damaged(index: Path) -> None:
    log.warning("The feature shard %s is damaged, and will be rebuilt.", index.with_suffix(""))
    for path in shard_files(index):
        path.unlink(missing_ok=True)


def shard_files(index: Path) -> list[Path]:
    return [index, index.with_suffix(".grids"), index.with_suffix(".pooled")]


@lru_cache(maxsize=128)  # each map holds a file open, and macOS allows 256
def _mapped(shard: Shard, kind: Kind) -> np.ndarray:
    shape = (len(shard.photos), *shard.shapes[kind])
    return np.asarray(np.memmap(shard.index.with_suffix(f".{kind}"), "<f2", "r", shape=shape))


def _checksum(row: np.ndarray) -> str:
    return xxhash.xxh3_64_hexdigest(row.data)
