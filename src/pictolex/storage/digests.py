"""Digests of users' files. A file is hashed again only when its size or times change."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import xxhash

from pictolex.storage.files import JsonFormat

KNOWN_DIGESTS = JsonFormat("digests", 1)
UNREADABLE = "unreadable"
UNDECODABLE = re.compile("[\udc80-\udcff]")
# File times are coarse: a file this fresh could change again and keep its stamp.
SETTLED_NS = 50_000_000


def digest_of(value: Any) -> str:
    """The digest of anything that JSON holds, whatever the order of its keys."""
    return xxhash.xxh3_128_hexdigest(json.dumps(value, sort_keys=True).encode())


def hash_file(path: Path | str) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
    except OSError:
        return UNREADABLE


def content_digests(path: Path, cache_dir: Path) -> dict[str, str]:
    """The digest of each file under a folder, by relative path; for a file, its own under ""."""
    memo = cache_dir / "digests" / f"{digest_of(str(path.resolve()))}.json"
    known = KNOWN_DIGESTS.read(memo)["files"] if memo.exists() else {}
    settled = time.time_ns() - SETTLED_NS
    stats = dict(_walk(path, "", set()) if path.is_dir() else _stat(path, ""))
    stamps = {name: f"{s.st_size} {s.st_mtime_ns} {s.st_ctime_ns}" for name, s in stats.items()}
    digests = {name: known[name][1] for name in stamps if known.get(name, [0])[0] == stamps[name]}
    if changed := [name for name in stamps if name not in digests]:
        with ThreadPoolExecutor(8) as pool:
            digests.update(
                zip(changed, pool.map(hash_file, (path / n for n in changed)), strict=True)
            )
        kept = {n: [stamps[n], digests[n]] for n in stamps if stats[n].st_ctime_ns < settled}
        KNOWN_DIGESTS.write(memo, {"files": kept})
    return dict(sorted(digests.items()))


def _stat(path: Path | os.DirEntry[str], name: str) -> Iterator[tuple[str, os.stat_result]]:
    if path.is_file():
        yield name, path.stat()


def _walk(folder: Path, prefix: str, above: set[Path]) -> Iterator[tuple[str, os.stat_result]]:
    """Follows links, but not in circles. Hidden files such as .DS_Store are no one's data."""
    if (real := folder.resolve()) in above:
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            # No caption can name a file whose own name is not valid text.
            if entry.name.startswith(".") or UNDECODABLE.search(entry.name):
                continue
            if entry.is_dir():
                yield from _walk(Path(entry.path), f"{prefix}{entry.name}/", above | {real})
            else:
                yield from _stat(entry, prefix + entry.name)


def hash_folder(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return digest_of([[str(path.relative_to(folder)), hash_file(path)] for path in files])
