"""Each word's example captions, with their thumbnails and Algorithm 1's heat maps."""

import base64
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import regex
from tqdm import tqdm

from pictolex.captioner.words import OCCURRENCES
from pictolex.config.report import ReportSettings
from pictolex.corpus.tables import NO_PHOTO, UNKNOWN, Corpus
from pictolex.report.data_files import write_words
from pictolex.report.thumbnails import THUMBNAIL_BYTES, thumbnail
from pictolex.storage.files import atomic_path
from pictolex.storage.tables import to_matrix

PHOTO_SHARE, CAPTION_SHARE = 0.45, 0.2  # of the size limit
NAME_LENGTH = 12  # of a photo's digest
SHORTLIST = 4  # candidates kept for each example shown
CONTEXT = 90  # characters on either side of the word


@dataclass(frozen=True)
class Illustrated:
    """One language. Without a captioner it has no `occurrences`, and so no heat maps."""

    corpus: Corpus
    images: Path
    occurrences: Path | None = None


def write_examples(
    folder: Path, languages: Mapping[str, Illustrated], settings: ReportSettings, threads: int = 1
) -> None:
    """Write a folder of data for each language, and the `photos` that they share."""
    folder.mkdir(parents=True, exist_ok=True)
    size = settings.megabytes * 1e6
    most_photos = int(PHOTO_SHARE * size / THUMBNAIL_BYTES) if settings.photos else 0
    words = sum(len(language.corpus.words) for language in languages.values())
    photos: dict[str, Path] = {}
    for number, (code, language) in enumerate(languages.items()):
        # What one language leaves of its share goes to the next.
        limit = most_photos * (number + 1) // len(languages)
        entries = _choose(language, settings.examples, photos, limit)
        budget = CAPTION_SHARE * size * len(entries) / max(words, 1)
        write_words(folder / "words" / code, {"words": language.corpus.words}, entries, budget, 0)
    with ThreadPoolExecutor(threads) as pool:
        paths = (folder / "photos" / f"{name}.webp" for name in photos)
        list(tqdm(pool.map(_write_thumbnail, photos.values(), paths), "Thumbnails", len(photos)))


def _choose(
    language: Illustrated, examples: int, photos: dict[str, Path], limit: int
) -> list[list[Any]]:
    """Add to `photos` up to `limit`. Every word gets one example before any gets a second."""
    corpus = language.corpus
    shortlist = _shortlist(language, SHORTLIST * examples)
    rows = corpus.captions.select(["digest", "image", "text"]).take(shortlist["caption"].to_numpy())
    options: list[list[dict[str, Any]]] = [[] for _ in corpus.words]
    for word, heat, row in zip(shortlist["word"], shortlist["heat"], rows.to_pylist(), strict=True):
        options[word].append(row | {"photo": (row["digest"] or "")[:NAME_LENGTH], "heat": heat})

    entries: list[list[Any]] = [[] for _ in corpus.words]
    for _ in range(examples):
        for word, left, entry in zip(corpus.words, options, entries, strict=True):
            if not left:
                continue
            room = len(photos) < limit
            best = left.pop(0 if room else np.argmax([o["photo"] in photos for o in left]))
            if room and best["photo"]:
                photos.setdefault(best["photo"], language.images / best["image"])
            picture = (best["photo"], best["heat"]) if best["photo"] in photos else ("", "")
            entry.append([*picture, *_split_at(best["text"], word)])
    return entries


def _shortlist(language: Illustrated, size: int) -> pd.DataFrame:
    """Each word's best captions, of different photos: `word`, `caption` and `heat`."""
    corpus = language.corpus
    lengths, has_photo = np.diff(corpus.offsets), corpus.caption_photos != NO_PHOTO
    scenes = np.where(has_photo, corpus.caption_photos, -1 - np.arange(len(corpus)))

    def keep_best(table: pd.DataFrame) -> pd.DataFrame:
        table = table.sort_values(["merit", "caption"], ascending=[False, True])
        table = table.assign(scene=scenes[table["caption"]]).drop_duplicates(["word", "scene"])
        return table.groupby("word").head(size)

    # Where there is no heat map, the shorter a caption, the more it is about the word.
    caption = np.arange(len(corpus)).repeat(lengths)
    merit = (-lengths - np.where(has_photo, 0, lengths.max(initial=0)))[caption]
    tokens = pd.DataFrame({"word": corpus.tokens, "caption": caption, "merit": merit})
    best = keep_best(tokens[tokens["word"] != UNKNOWN]).assign(heat="")
    for localized in _localized(language):
        best = keep_best(pd.concat([best, localized]))
    return best


def _localized(language: Illustrated) -> Iterator[pd.DataFrame]:
    corpus = language.corpus
    if language.occurrences:
        file = OCCURRENCES.open(language.occurrences)
        for group in range(file.num_row_groups):
            table = file.read_row_group(group, ["caption", "position", "weights"])
            caption, weights = table["caption"].to_numpy(), to_matrix(table["weights"])
            peak = weights.max(axis=1)
            shades = (255 * weights / peak[:, None]).round().astype(np.uint8)
            yield pd.DataFrame(
                {
                    "word": corpus.tokens[corpus.offsets[caption] + table["position"].to_numpy()],
                    "caption": caption,
                    "merit": peak,
                    "heat": [base64.b64encode(row.tobytes()).decode() for row in shades],
                }
            )


def _split_at(text: str, word: str) -> tuple[str, str, str]:
    """The caption before, at and after the word: where it stands alone, if it does anywhere."""
    found = regex.finditer(regex.escape(word), text, regex.IGNORECASE | regex.FULLCASE)
    spans = [match.span() for match in found] or [(0, 0)]
    start, end = min(spans, key=lambda s: text[: s[0]][-1:].isalpha() + text[s[1] :][:1].isalpha())
    before, after = text[:start], text[end:]
    return (
        before if len(before) <= CONTEXT else f"…{before[-CONTEXT:]}",
        text[start:end],
        after if len(after) <= CONTEXT else f"{after[:CONTEXT]}…",
    )


def _write_thumbnail(photo: Path, path: Path) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(thumbnail(photo))
