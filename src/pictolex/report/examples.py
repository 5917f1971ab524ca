"""Each word's example captions, with their thumbnails and Algorithm 1's heat maps."""

import base64
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from tqdm import tqdm

from pictolex.captioner.words import OCCURRENCES
from pictolex.config.report import ReportSettings
from pictolex.corpus.normalize import clean
from pictolex.corpus.tables import NO_PHOTO, UNKNOWN, Corpus
from pictolex.report.data_files import write_words
from pictolex.report.thumbnails import THUMBNAIL_BYTES, thumbnail
from pictolex.storage.files import atomic_path
from pictolex.storage.tables import to_matrix

PHOTO_SHARE, CAPTION_SHARE = 0.45, 0.2  # of the size limit
NAME_LENGTH = 12  # of a photo's digest
SHORTLIST = 4  # candidates kept for each example shown
CONTEXT = 90  # characters on either side of the word
DOTTED = str.maketrans("İı", "ii")


@dataclass(frozen=True)
class Illustrated:
    """One language. Without a captioner it has no `occurrences`, and so no heat maps."""

    corpus: Corpus
    images: Path
    occurrences: Path | None = None


class Occurrence(NamedTuple):
    token: int  # its place in the corpus
    caption: int
    photo: str  # the thumbnail's name, if the caption has a photo
    heat: str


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
    names = [digest[:NAME_LENGTH] for digest in corpus.photos]
    images, texts = (corpus.captions[name].combine_chunks() for name in ("image", "text"))
    options: list[list[Occurrence]] = [[] for _ in corpus.words]
    for token, caption, heat in _shortlist(language, SHORTLIST * examples).itertuples(index=False):
        photo = corpus.caption_photos[caption]
        name = "" if photo == NO_PHOTO else names[photo]
        options[corpus.tokens[token]].append(Occurrence(token, caption, name, heat))

    entries: list[list[Any]] = [[] for _ in corpus.words]
    for _ in range(examples):
        for word, left, entry in zip(corpus.words, options, entries, strict=True):
            if not left:
                continue
            room = len(photos) < limit
            best = left.pop(0 if room else np.argmax([each.photo in photos for each in left]))
            if room and best.photo and best.photo not in photos:
                photos[best.photo] = language.images / images[best.caption].as_py()
            picture = (best.photo, best.heat) if best.photo in photos else ("", "")
            earlier = corpus.tokens[corpus.offsets[best.caption] : best.token].tolist()
            repeat = earlier.count(corpus.tokens[best.token])
            entry.append([*picture, *split_at(texts[best.caption].as_py(), word, repeat)])
    return entries


def _shortlist(language: Illustrated, size: int) -> pd.DataFrame:
    """Each word's best occurrences, from different photos: `token`, `caption` and `heat`."""
    corpus = language.corpus
    lengths, has_photo = np.diff(corpus.offsets), corpus.caption_photos != NO_PHOTO
    captions = np.arange(len(corpus)).repeat(lengths)
    scenes = np.where(has_photo, corpus.caption_photos, -1 - np.arange(len(corpus)))

    def keep_best(table: pd.DataFrame) -> pd.DataFrame:
        table = table.sort_values(["merit", "token"], ascending=[False, True])
        caption = captions[table["token"]]
        table = table.assign(word=corpus.tokens[table["token"]], caption=caption)
        table = table.assign(scene=scenes[caption]).drop_duplicates(["word", "scene"])
        return table.groupby("word").head(size)

    # Where there is no heat map, the shorter a caption, the more it is about the word.
    tokens = np.flatnonzero(corpus.tokens != UNKNOWN)
    merit = -lengths - np.where(has_photo, 0, lengths.max(initial=0))
    plain = keep_best(pd.DataFrame({"token": tokens, "merit": merit[captions[tokens]]}))
    localized = _localized(corpus, language.occurrences) if language.occurrences else ()
    best = keep_best(pd.concat([plain.assign(heat=""), *map(keep_best, localized)]))
    return best[["token", "caption", "heat"]]


def _localized(corpus: Corpus, occurrences: Path) -> Iterator[pd.DataFrame]:
    file = OCCURRENCES.open(occurrences)
    for group in range(file.num_row_groups):
        table = file.read_row_group(group, ["caption", "position", "weights"])
        tokens = corpus.offsets[table["caption"].to_numpy()] + table["position"].to_numpy()
        weights = to_matrix(table["weights"])
        peak = weights.max(axis=1, initial=0)
        shades = (255 * weights / peak[:, None]).round().astype(np.uint8)
        heat = [base64.b64encode(row.tobytes()).decode() for row in shades]
        yield pd.DataFrame({"token": tokens, "merit": peak, "heat": heat})


def split_at(caption: str, word: str, repeat: int = 0) -> tuple[str, str, str]:
    """The caption before, at and after a word that has occurred `repeat` times before in it."""
    text = clean(caption)
    # Every i becomes one, so that lower-casing keeps the length and Turkish words are found.
    lowered, wanted = (x.translate(DOTTED).lower() for x in (text, word))
    spans, start = [], lowered.find(wanted)
    while start >= 0:
        spans.append((start, start + len(wanted)))
        start = lowered.find(wanted, start + len(wanted))
    alone = [(a, b) for a, b in spans if not (text[:a][-1:].isalpha() or text[b:][:1].isalpha())]
    start, end = (alone or spans or [(0, 0)])[: repeat + 1][-1]
    before, after = text[:start], text[end:]
    return (
        before if len(before) <= CONTEXT else f"…{before[-CONTEXT:]}",
        text[start:end],
        after if len(after) <= CONTEXT else f"{after[:CONTEXT]}…",
    )


def _write_thumbnail(photo: Path, path: Path) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(thumbnail(photo))
