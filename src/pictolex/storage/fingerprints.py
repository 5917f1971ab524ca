"""One fingerprint for a job: its settings, the content of the files they name, and its code."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from pictolex.storage.code import code_digest
from pictolex.storage.digests import content_digests, digest_of

# Where work is done and kept, which no result depends on.
UNTRACKED = {"cache_dir", "device"}


def fingerprint(settings: Any, code: list[Path], cache_dir: Path, locations: bool = False) -> str:
    """Without `locations` a path counts for its content and type, so moving it changes nothing."""

    def plain(value: Any) -> Any:
        if isinstance(value, Path):
            name = str(value) if locations else "" if value.is_dir() else value.suffixes
            return [name, path_digest(value, cache_dir)]
        if isinstance(value, BaseModel) or is_dataclass(value):
            value = vars(value)
        if isinstance(value, Mapping):
            return {key: plain(item) for key, item in value.items() if key not in UNTRACKED}
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return value

    return digest_of([plain(settings), [code_digest(source, cache_dir) for source in code]])


@cache
def path_digest(path: Path, cache_dir: Path) -> str:
    """Looked up once a process, however many jobs name the path."""
    return digest_of(content_digests(path, cache_dir))
