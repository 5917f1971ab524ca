"""Captions held as records: COCO, STAIR and Karpathy JSON, JSON Lines and Parquet."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pictolex.config.corpus import CaptionFiles
from pictolex.corpus.caption_columns import Entry, named_columns, no_columns
from pictolex.corpus.lines import file_kind, read_text
from pictolex.corpus.rows import cell_text, parse_json, read_records
from pictolex.errors import InputError, Problem


def record_entries(path: Path, files: CaptionFiles, encoding: str) -> Iterator[Entry]:
    if not (records := _records(path, encoding)):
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


def _records(path: Path, encoding: str) -> Sequence[tuple[int | None, dict[str, Any]]]:
    if file_kind(path) == ".parquet":
        return read_records(path, encoding)
    text = read_text(path, encoding)
    if not text.strip() or _is_json_lines(path, text):
        return read_records(path, encoding)
    content = parse_json(path, text)
    if isinstance(content, dict):
        content = _nested_records(path, content)
    if not isinstance(content, list) or not all(isinstance(record, dict) for record in content):
        raise InputError(Problem(path, "is neither COCO nor Karpathy JSON, nor a list of records"))
    return [(None, record) for record in content]


def _is_json_lines(path: Path, text: str) -> bool:
    """By content where possible, because people give either extension to either layout."""
    text = text.strip()
    if "\n" not in text and "\r" not in text:
        return text.startswith("{") and file_kind(path) != ".json"
    return bool(re.match(r"\{[^\r\n]*\}[ \t]*[\r\n]", text))


def _nested_records(path: Path, content: dict[str, Any]) -> Any:
    """COCO's, STAIR's and Karpathy's layouts, and a mapping from image to captions."""
    try:
        if "annotations" in content and "images" in content:
            files = {str(i["id"]): i.get("file_name", i["id"]) for i in content["images"]}
            return [
                {**note, "file_name": files.get(str(note["image_id"]), note["image_id"])}
                for note in content["annotations"]
            ]
        if "images" in content:
            # Karpathy's `filepath` is only a folder, which users need not have kept.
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


def _texts(value: Any) -> list[str]:
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    if isinstance(value, dict):
        texts = [value[key] for key in ("raw", "caption", "text") if key in value]
        return _texts(texts[0]) if texts else [" ".join(_texts(value.get("tokens")))]
    return [cell_text(value)]
