"""Users' text files, gzipped or not, as text or as lines."""

import gzip
import zlib
from pathlib import Path

from pictolex.errors import InputError, Problem

MAX_CHARACTERS = 10_000
"""The longest caption or sentence: about 1,700 English words."""


def file_kind(path: Path) -> str:
    """The extension that tells the layout: `.json` for `captions.JSON.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    try:
        content = path.read_bytes()
        return gzip.decompress(content) if path.suffix.lower() == ".gz" else content
    except FileNotFoundError:
        cause = "no such file"
    except IsADirectoryError:
        cause = "is a folder, where a file is needed"
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        cause = f"is not a whole gzip file ({error})"
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
    raise InputError(Problem(path, cause))


def read_text(path: Path, encoding: str) -> str:
    content = read_bytes(path)
    fix = "save it as UTF-8, or set `encoding` (such as cp1252 or utf-16)"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(Problem(path, f"is not {encoding} text; {fix}", line)) from None
    if "\0" in text:
        raise InputError(Problem(path, f"is not {encoding} text; {fix}"))
    return text.removeprefix("\ufeff")


def all_lines(text: str) -> list[str]:
    """Every line without its ending, blank ones included."""
    # splitlines() would also break at a stray \r or U+2028, and shift line-aligned files.
    ending = "\r" if text.count("\r") > 2 * text.count("\n") else "\n"
    lines = text.removesuffix(ending).split(ending) if text else []
    return [line.rstrip("\r\n") for line in lines]


def read_lines(path: Path, encoding: str) -> list[str]:
    """Every line up to the last one with text. Blank ones stay, so line `n` is item `n - 1`."""
    lines = all_lines(read_text(path, encoding))
    while lines and not lines[-1].strip():
        lines.pop()
    return lines


def too_long(path: Path, line: int | None, text: str) -> Problem:
    cause = f"{text[:30]!r}… has {len(text):,} characters, over the limit of {MAX_CHARACTERS:,}"
    return Problem(path, cause, line)
