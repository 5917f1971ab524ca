"""Reads a caption file of any supported layout."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pictolex.config.corpus import CaptionFiles
from pictolex.corpus.caption_columns import Entry, find_columns, named_columns
from pictolex.corpus.caption_records import record_entries
from pictolex.corpus.checks import Check, place
from pictolex.corpus.image_names import EXTENSIONS, photo_name
from pictolex.corpus.lines import (
    MAX_CHARACTERS,
    all_lines,
    file_kind,
    read_lines,
    read_text,
    too_long,
)
from pictolex.corpus.rows import (
    RECORD_KINDS,
    SAMPLE_LINES,
    SPREADSHEET_KINDS,
    Row,
    Table,
    read_table,
    split_lines,
)
from pictolex.errors import InputError, Problem

SPLITS = {
    **dict.fromkeys(["val", "valid", "validation", "dev"], "validation"),
    "test": "test",
}
# `name.jpg#0 A dog runs.`, where only spaces follow the name.
TOKEN_LINE = re.compile(
    rf"\s*+([^\t|;,\"]+?\.(?:{EXTENSIONS})(?:#\w+)*) +([^\s|;,][^\t]*)", re.IGNORECASE
)


class Caption(NamedTuple):
    image: str
    text: str
    split: str | None
    """The split that the file itself gives, as Karpathy's do."""
    file: Path
    line: int | None


def read_captions(path: Path, files: CaptionFiles, encoding: str, check: Check) -> list[Caption]:
    """The captions in file order, each on one line. What is left out is noted in `check`."""
    captions, blank, long = [], [], []
    names: dict[str, str] = {}
    earlier_problems = len(check.problems)
    for number, (line, written, text, split) in enumerate(_entries(path, files, encoding, check)):
        if written not in names:
            names[written] = photo_name(written, files.image_name)
        # A caption that names no image is one more whose photo is missing.
        image = names[written] or f"(none given in {place(path, line)}, caption {number + 1})"
        text = " ".join(text.split())
        if len(text) > MAX_CHARACTERS:
            long.append(too_long(path, line, text))
        elif not text:
            blank.append(f"{place(path, line)}: {image}")
        else:
            split = SPLITS.get(split.strip().lower(), "train") if split else None
            captions.append(Caption(image, text, split, path, line))
    check.refuse(long)
    check.note("Blank captions were left out", blank)
    if not captions and len(check.problems) == earlier_problems:
        raise InputError(Problem(path, "holds no captions"))
    return captions


def read_image_list(path: Path, encoding: str) -> list[str]:
    return [line.strip().strip('"') for line in read_lines(path, encoding)]


def _entries(path: Path, files: CaptionFiles, encoding: str, check: Check) -> Iterator[Entry]:
    kind = file_kind(path)
    if kind == ".json" or kind in RECORD_KINDS:
        return record_entries(path, files, encoding)
    if kind in SPREADSHEET_KINDS:
        table = read_table(path, encoding, lambda cells: named_columns(cells, files))
        return _table_entries(path, table, files, check)
    if files.image_list:
        return _aligned_entries(path, files.image_list, encoding)
    return _table_entries(path, _caption_table(read_lines(path, encoding)), files, check)


def _aligned_entries(path: Path, image_list: Path, encoding: str) -> Iterator[Entry]:
    lines, images = all_lines(read_text(path, encoding)), read_image_list(image_list, encoding)
    while len(lines) > len(images) and not lines[-1].strip():
        lines.pop()
    if len(lines) != len(images):
        cause = f"has {len(lines):,} lines, but {image_list} names {len(images):,} images"
        raise InputError(Problem(path, cause))
    for number, (image, text) in enumerate(zip(images, lines, strict=True), 1):
        yield number, image, text, None


def _caption_table(lines: Sequence[str]) -> Table:
    """Token files put tabs or spaces after the name, and some mix the two."""
    sample = [line for line in lines[:SAMPLE_LINES] if line.strip()]
    if sum(bool(TOKEN_LINE.fullmatch(line)) for line in sample) > len(sample) / 2:
        rows = [Row(n, line.split("\t")) for n, line in enumerate(lines, 1) if line.strip()]
        table = Table(rows, "\t")
    else:
        table = split_lines(lines)
    for row in table.rows:
        if len(row.cells) == 1 and (found := TOKEN_LINE.fullmatch(row.cells[0])):
            row.cells[:] = found.groups()
    return table


def _table_entries(path: Path, table: Table, files: CaptionFiles, check: Check) -> Iterator[Entry]:
    if not table.rows:
        return
    columns = find_columns(path, table.rows, files)
    above = table.rows[: columns.first_row]
    check.note("Rows above the header were skipped", (place(path, row.line) for row in above[:-1]))
    last, overflowing = columns.width - 1, []
    for line, cells in table.rows[columns.first_row :]:
        if above and cells == above[-1].cells:
            continue  # the header again, where files were joined
        if table.separator and any(map(str.strip, cells[columns.width :])):
            if last not in columns.captions:
                cause = f"has more cells than the header; quote text that holds {table.separator!r}"
                overflowing.append(Problem(path, cause, line))
                continue
            cells = [*cells[:last], table.separator.join(cells[last:]).rstrip(table.separator)]
        cells = cells + [""] * (columns.width - len(cells))
        split = None if columns.split is None else cells[columns.split]
        texts = [cells[column] for column in columns.captions]
        for text in [text for text in texts if text.strip()] or [""]:
            yield line, cells[columns.image], text, split
    check.refuse(overflowing)
