"""Matches the names that captions give their photos to the files, or to a list of names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

EXTENSIONS = "jpe?g|jpe|jfif|png|webp|hei[cf]|hif|avif|tiff?|gif|bmp|p[pgb]m|jp2|mpo"
EXTENSION = re.compile(rf"\.({EXTENSIONS})$", re.IGNORECASE)
# Flickr's token files number each photo's captions: `name.jpg#0`, `name.jpg#zhc#0`.
CAPTION_NUMBER = re.compile(r"(?<=\S)(#[a-z]+)?#\d+$", re.IGNORECASE)
URL = re.compile(r"\w+://([^?#]*)")


class Name(NamedTuple):
    """A name without what differs between copies: case, Unicode form, an id's leading zeros."""

    folders: tuple[str, ...]
    stem: str
    extension: str

    @classmethod
    @lru_cache(2**17)
    def parse(cls, name: str) -> "Name":
        *folders, file = unicodedata.normalize("NFC", name).casefold().split("/")
        found = EXTENSION.search(file)
        stem, extension = (file[: found.start()], found[1]) if found else (file, "")
        return cls(
            tuple(folder for folder in folders if folder not in ("", ".", "..")),
            stem.lstrip("0") if stem.isdigit() else stem,
            extension.replace("jpeg", "jpg"),
        )

    def shares_folders(self, other: "Name") -> bool:
        """Either may have more folders in front, but `cats/1.jpg` is never `dogs/1.jpg`."""
        return all(a == b for a, b in zip(self.folders[::-1], other.folders[::-1], strict=False))


def photo_name(written: str, pattern: str | None = None) -> str:
    """The name in a cell, less any caption number, and cut to `pattern` where that matches."""
    name = written.strip()
    if pattern and (found := re.search(pattern, name)):
        name = (found[1] if found.re.groups else found[0]) or name
    if "://" in name and (url := URL.match(name)):
        name = unquote(url[1])
    return (CAPTION_NUMBER.sub("", name) if "#" in name else name).replace("\\", "/")


def looks_like_image(cell: str) -> bool:
    return bool(EXTENSION.search(photo_name(cell)))


def match_names(names: Iterable[str], known: Iterable[str]) -> dict[str, list[str]]:
    """The best matches of each name that has any. Several matches mean that it is ambiguous."""
    by_stem: dict[str, dict[str, Name]] = defaultdict(dict)
    for candidate in known:
        parsed = Name.parse(candidate)
        by_stem[parsed.stem][candidate] = parsed
    matches = {}
    for name in names:
        parsed = Name.parse(name)
        candidates = by_stem.get(parsed.stem, {})
        if name in candidates:
            matches[name] = [name]
            continue
        fits = {
            candidate: _closeness(name, parsed, candidate, other)
            for candidate, other in candidates.items()
            if parsed.shares_folders(other)
        }
        if fits:
            best = max(fits.values())
            matches[name] = [candidate for candidate, fit in fits.items() if fit == best]
    return matches


def _closeness(name: str, parsed: Name, candidate: str, other: Name) -> tuple[int, ...]:
    file, other_file = (
        unicodedata.normalize("NFC", n.rpartition("/")[2]) for n in (name, candidate)
    )
    return (
        min(len(parsed.folders), len(other.folders)),
        parsed.extension == other.extension,
        EXTENSION.sub("", file) == EXTENSION.sub("", other_file),
    )


def distinct_photos(first: str, second: str) -> bool:
    """Whether two names that match the same file must mean different photos."""
    a, b = Name.parse(first), Name.parse(second)
    return not a.shares_folders(b) or len({a.extension, b.extension} - {""}) > 1
