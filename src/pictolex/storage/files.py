"""The one way that outputs reach the disk: whole, or not at all."""

import errno
import json
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pictolex.errors import PictolexError

PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic_path(path: Path | str) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` once the block ends without an error."""
    path = Path(path)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise PictolexError(f"{path}: the disk is full. Free space and run again.") from error
        raise
    finally:
        scratch.unlink(missing_ok=True)


def write_lines(path: Path | str, lines: Iterable[str]) -> None:
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


@dataclass(frozen=True)
class Format:
    """A kind of stored file. Raise `version`, and migrate on reading, when its content changes."""

    name: str
    version: int

    @property
    def tag(self) -> str:
        return f"pictolex/{self.name}/{self.version}"

    def check(self, path: Path | str, tag: str | None) -> None:
        if tag == self.tag:
            return
        if tag and tag.startswith(f"pictolex/{self.name}/"):
            raise PictolexError(f"{path} has the format {tag}; upgrade pictolex to read it.")
        raise PictolexError(f"{path} is not a pictolex {self.name} file.")


class JsonFormat(Format):
    def write(self, path: Path | str, content: dict[str, Any]) -> None:
        write_lines(
            path, [json.dumps({"format": self.tag, **content}, ensure_ascii=False, indent=1)]
        )

    def read(self, path: Path | str) -> dict[str, Any]:
        content: dict[str, Any] = json.loads(Path(path).read_bytes())
        self.check(path, content.pop("format", None))
        return content
