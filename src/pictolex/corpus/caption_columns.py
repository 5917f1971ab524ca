"""Finds the image and the caption in a table, by its header or else by its content."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pictolex.config.corpus import CaptionFiles
from pictolex.corpus.image_names import looks_like_image
from pictolex.corpus.rows import KEY, Row, header_name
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
SPLIT_HEADER = "split"
MAX_TITLE_ROWS = 20
SAMPLE_ROWS = 200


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
    columns = _columns_by_content(path, rows, files)
    if files.image_column and not _has_header(rows[: columns.first_row], files.image_column):
        raise no_columns(path, rows[0].cells, files)
    return columns


def named_columns(header: Sequence[str], files: CaptionFiles) -> Columns | None:
    names = [header_name(cell) for cell in header]
    images = _find(names, files.image_column, IMAGE_HEADERS)
    captions = _find(names, files.caption_column, CAPTION_HEADERS)
    if not images or not captions:
        return None
    split = names.index(SPLIT_HEADER) if SPLIT_HEADER in names else None
    return Columns(images[0], captions, split, _width(header))


def no_columns(path: Path, header: Sequence[str], files: CaptionFiles) -> InputError:
    names = [header_name(cell) for cell in header]
    found = ", ".join(repr(cell.strip()[:40]) for cell in header[:12])
    for wanted in (files.image_column, files.caption_column):
        if wanted and header_name(wanted) not in names:
            return InputError(Problem(path, f"has no column {wanted!r}; it has {found}"))
    cause = f"cannot tell the image and the caption among {found}"
    return InputError(Problem(path, f"{cause}; set `image_column` and `caption_column`"))


def _find(names: list[str], wanted: str | None, usual: list[re.Pattern[str]]) -> list[int]:
    for pattern in [re.compile(re.escape(header_name(wanted)))] if wanted else usual:
        if found := [index for index, name in enumerate(names) if pattern.fullmatch(name)]:
            return found
    return []


def _has_header(rows: Sequence[Row], wanted: str) -> bool:
    return any(header_name(wanted) in map(header_name, row.cells) for row in rows)


def _width(cells: Sequence[str]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if cell.strip())


def _columns_by_content(path: Path, rows: Sequence[Row], files: CaptionFiles) -> Columns:
    """For a table with no header, or with one in words that are not known here."""
    sample = [row.cells for row in rows[:SAMPLE_ROWS] if _width(row.cells) > 1]
    if not sample:
        cause = "has no image column; for a file of captions alone, set `image_list`"
        raise InputError(Problem(path, cause))

    def cell(cells: list[str], column: int) -> str:
        return cells[column].strip() if column < len(cells) else ""

    columns = range(max(map(_width, sample)))
    for is_name in (looks_like_image, KEY.fullmatch):
        counts = [sum(bool(is_name(cell(cells, c))) for cells in sample) for c in columns]
        if max(counts) >= len(sample) / 2:
            image = counts.index(max(counts))
            first = next(i for i, row in enumerate(rows) if is_name(cell(row.cells, image)))
            break
    else:
        image, first = 0, 0
        if sum(" " in cell(cells, 0) for cells in sample) > len(sample) / 2:
            raise no_columns(path, sample[0], files)

    header = rows[first - 1].cells if first and _width(rows[first - 1].cells) > 1 else None
    body = [row.cells for row in rows[first : first + SAMPLE_ROWS] if _width(row.cells) > 1]
    # With no header, cells past the narrowest row's come from separators within a caption.
    width = _width(header) if header else min(map(_width, body), default=0)
    names = [header_name(name) for name in header or []]
    captions = _find(names, files.caption_column, CAPTION_HEADERS)
    if not captions and not files.caption_column:
        others = [c for c in range(width) if c != image]
        captions = [
            c for c in others if any(ch.isalpha() for cells in body for ch in cell(cells, c))
        ]
        if len(captions) > 1:
            captions = [c for c in captions if any(_is_phrase(cell(cells, c)) for cells in body)]
        if len(captions) > 1:
            captions = []
    if not captions:
        raise no_columns(path, header or sample[0], files)
    return Columns(image, captions, None, width, first)


def _is_phrase(cell: str) -> bool:
    return " " in cell or not cell.isascii()
