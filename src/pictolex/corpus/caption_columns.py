"""Finds the image and the caption in a table, by its header or else by its content."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pictolex.config.corpus import CaptionFiles
from pictolex.corpus.image_names import looks_like_image
from pictolex.corpus.rows import KEY, MAX_TITLE_ROWS, Row, header_name
from pictolex.errors import InputError, Problem

# The likeliest first: a table with `file_name` and `image_id` means the file.
IMAGE_HEADERS = [
    re.compile(pattern)
    for pattern in (
        r"((image|img|photo|picture)_?)?(file(_?name|_?path)?|path)",
        r"(image|img|photo|picture)s?(_?name)?",
        r"(image|img|photo|picture)_?(id|url)",
    )
]
CAPTION_HEADERS = [
    re.compile(rf"({words})s?(_?\d+)?")
    for words in ("caption", "sentence|description|raw", "text|comment")
]
SAMPLE_ROWS = 200

# A line number, an image, a caption, and the split where the file has its own.
Entry = tuple[int | None, str, str, str | None]


class Columns(NamedTuple):
    image: int
    captions: list[int]
    split: int | None
    width: int
    first_row: int = 0


def find_columns(path: Path, rows: Sequence[Row], files: CaptionFiles) -> Columns:
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if columns := named_columns(row.cells, files):
            return columns._replace(first_row=index + 1)
    return _columns_by_content(path, rows, files)


def named_columns(header: Sequence[str], files: CaptionFiles) -> Columns | None:
    names = [header_name(cell) for cell in header]
    images = _find(names, files.image_column, IMAGE_HEADERS)
    captions = _find(names, files.caption_column, CAPTION_HEADERS)
    if not images or not captions:
        return None
    return Columns(images[0], captions, _split_column(names), _width(header))


def no_columns(path: Path, header: Sequence[str], files: CaptionFiles) -> InputError:
    names = [header_name(cell) for cell in header]
    found = ", ".join(repr(cell.strip()[:40]) for cell in header[:12])
    for wanted in (files.image_column, files.caption_column):
        if wanted and header_name(wanted) not in names:
            return InputError(Problem(path, f"has no column {wanted!r}; it has {found}"))
    cause = f"cannot tell the image and the caption among {found}"
    fix = "set `image_column` and `caption_column`, or `image_list` for captions alone"
    return InputError(Problem(path, f"{cause}; {fix}"))


def _find(names: list[str], wanted: str | None, usual: list[re.Pattern[str]]) -> list[int]:
    for pattern in [re.compile(re.escape(header_name(wanted)))] if wanted else usual:
        if found := [index for index, name in enumerate(names) if pattern.fullmatch(name)]:
            return found
    return []


def _split_column(names: list[str]) -> int | None:
    return names.index("split") if "split" in names else None


def _width(cells: Sequence[str]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if cell.strip())


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column].strip() if column < len(cells) else ""


def _columns_by_content(path: Path, rows: Sequence[Row], files: CaptionFiles) -> Columns:
    """For a table with no header, or with one in words that are not known here."""
    sample = [row.cells for row in rows[:SAMPLE_ROWS]]
    wide = [cells for cells in sample if _width(cells) > 1]
    if not wide:
        cause = "needs an image and a caption on each line; for captions alone, set `image_list`"
        raise InputError(Problem(path, cause))
    if not (found := _image_column(sample, wide, files.image_column)):
        raise no_columns(path, wide[0], files)
    image, first = found
    header = sample[first - 1] if first and _width(sample[first - 1]) > 1 else []
    body = [cells for cells in sample[first:] if _width(cells) > 1]
    # With no header, cells past the shortest row's come from separators within a caption.
    width = _width(header) if header else min(map(len, body), default=0)
    names = [header_name(name) for name in header]
    captions = _find(names, files.caption_column, CAPTION_HEADERS)
    if not captions and not files.caption_column:
        captions = _only_text_column(body, [c for c in range(width) if c != image])
    if not captions:
        raise no_columns(path, header or wide[0], files)
    return Columns(image, captions, _split_column(names), width, first)


def _image_column(
    sample: list[list[str]], wide: list[list[str]], wanted: str | None
) -> tuple[int, int] | None:
    """The column of image names, and the row where they start."""
    if wanted:
        for index, cells in enumerate(sample[:MAX_TITLE_ROWS]):
            if found := _find(list(map(header_name, cells)), wanted, []):
                return found[0], index + 1
        return None
    columns = range(max(map(_width, wide)))
    for is_name in (looks_like_image, KEY.fullmatch):
        counts = [sum(bool(is_name(_cell(cells, c))) for cells in wide) for c in columns]
        if max(counts) >= len(wide) / 2:
            column = counts.index(max(counts))
            return column, next(i for i, row in enumerate(sample) if is_name(_cell(row, column)))
    return (0, 0) if sum(" " in _cell(cells, 0) for cells in wide) <= len(wide) / 2 else None


def _only_text_column(body: list[list[str]], columns: list[int]) -> list[int]:
    """Several columns of text could be several languages, and are never guessed among."""
    texts = {c: "".join(_cell(cells, c) for cells in body) for c in columns}
    found = [c for c in columns if any(map(str.isalpha, texts[c]))]
    if len(found) > 1:
        found = [c for c in found if " " in texts[c] or not texts[c].isascii()]
    return found if len(found) == 1 else []
