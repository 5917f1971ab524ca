"""Reads a caption file of any supported layout."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pictolex.config.corpus import CaptionFiles
from pictolex.corpus.caption_columns import find_columns, named_columns, no_columns
from pictolex.corpus.checks import Check, place
from pictolex.corpus.image_names import EXTENSIONS, photo_name
from pictolex.corpus.lines import MAX_CHARACTERS, file_kind, read_lines, read_text, too_long
from pictolex.corpus.rows import (
    RECORD_KINDS,
    SAMPLE_LINES,
    SPREADSHEET_KINDS,
    Row,
    Table,
    cell_text,
    parse_json,
    read_records,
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
    rf"\s*([^\t|;,\"]+?\.(?:{EXTENSIONS})(?:#\w+)*) +([^\s|;,][^\t]*)", re.IGNORECASE
)

# A line number, an image, a caption, and the split where the file has its own.
Entry = tuple[int | None, str, str, str | None]


class Caption(NamedTuple):
    image: str
    text: str
    split: str | None
    """The split that the file itself gives, as Karpathy's do."""
    file: Path
    line: int | None


def read_captions(path: Path, files: CaptionFiles, encoding: str, check: Check) -> list[Caption]:
    """The captions in file order, each on one line. What is left out is noted in `check`."""
    captions, blank, unnamed, long = [], [], [], []
    names: dict[str, str] = {}
    for line, written, text, split in _entries(path, files, encoding, check):
        if written not in names:
            names[written] = photo_name(written, files.image_name)
        image, text = names[written], " ".join(text.split())
        if len(text) > MAX_CHARACTERS:
            long.append(too_long(path, line, text))
        elif not text:
            blank.append(f"{place(path, line)}: {image}")
        elif not image:
            unnamed.append(f"{place(path, line)}: {text[:60]}")
        else:
            split = SPLITS.get(split.strip().lower(), "train") if split else None
            captions.append(Caption(image, text, split, path, line))
    check.refuse(long)
    check.note("Blank captions were left out", blank)
    check.note("Captions that name no image were left out", unnamed)
    if not captions and not long:
        raise InputError(Problem(path, "holds no captions"))
    if len(unnamed) > len(captions):
        cause = f"{len(unnamed):,} captions name no image; give each row its own image name"
        raise InputError(Problem(path, cause))
    return captions


def read_image_list(path: Path, encoding: str) -> list[str]:
    return [line.strip().strip('"') for line in read_lines(path, encoding)]


def _entries(path: Path, files: CaptionFiles, encoding: str, check: Check) -> Iterator[Entry]:
    kind = file_kind(path)
    if kind == ".json":
        return _json_entries(path, files, encoding)
    if kind in RECORD_KINDS:
        return _record_entries(path, read_records(path, encoding), files)
    if kind in SPREADSHEET_KINDS:
        return _table_entries(path, read_table(path, encoding), files, check)
    if files.image_list:
        return _aligned_entries(path, files.image_list, encoding)
    return _table_entries(path, _caption_table(read_lines(path, encoding)), files, check)


def _aligned_entries(path: Path, image_list: Path, encoding: str) -> Iterator[Entry]:
    lines, images = read_lines(path, encoding), read_image_list(image_list, encoding)
    # The last captions may be blank, and blank lines at a file's end are not read.
    if len(lines) < len(images) <= read_text(path, encoding).count("\n"):
        lines += [""] * (len(images) - len(lines))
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


def _json_entries(path: Path, files: CaptionFiles, encoding: str) -> Iterator[Entry]:
    text = read_text(path, encoding)
    if re.match(r"\s*\{.*\}\s*\n\s*\{", text[:100_000]):  # JSON Lines under the name .json
        return _record_entries(path, read_records(path, encoding), files)
    content = parse_json(path, text)
    if isinstance(content, dict):
        content = _json_records(path, content)
    if not isinstance(content, list) or not all(isinstance(record, dict) for record in content):
        raise InputError(Problem(path, "is neither COCO nor Karpathy JSON, nor a list of records"))
    return _record_entries(path, [(None, record) for record in content], files)


def _json_records(path: Path, content: dict[str, Any]) -> Any:
    """COCO's, STAIR's and Karpathy's layouts, and a mapping from image to captions."""
    try:
        if "annotations" in content and "images" in content:
            files = {str(i["id"]): i.get("file_name", i["id"]) for i in content["images"]}
            return [
                {**note, "file_name": files.get(str(note["image_id"]), note["image_id"])}
                for note in content["annotations"]
            ]
        if "images" in content:
            return [
                {key: value for key, value in image.items() if key != "filepath"}
                for image in content["images"]
            ]
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"has an image or annotation with a missing or wrong field ({error})"
        raise InputError(Problem(path, cause)) from None
    return content.get("annotations") or [
        {"image": image, "caption": captions} for image, captions in content.items()
    ]


def _record_entries(
    path: Path, records: Sequence[tuple[int | None, dict[str, Any]]], files: CaptionFiles
) -> Iterator[Entry]:
    if not records:
        return
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    if not (columns := named_columns(keys, files)):
        raise no_columns(path, keys, files)
    for line, record in records:
        image = record.get(keys[columns.image])
        image = cell_text(image.get("path") if isinstance(image, dict) else image)
        split = None if columns.split is None else cell_text(record.get(keys[columns.split]))
        for column in columns.captions:
            for text in _texts(record.get(keys[column])):
                yield line, image, text, split


def _texts(value: Any) -> list[str]:
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    if isinstance(value, dict):
        texts = [value[key] for key in ("raw", "caption", "text") if key in value]
        return _texts(texts[0]) if texts else [" ".join(_texts(value.get("tokens")))]
    # JSON can spell half of a surrogate pair, as in a post that was cut within an emoji.
    return [cell_text(value).encode(errors="ignore").decode()]
