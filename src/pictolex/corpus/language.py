"""One language, from its files to tokenized captions and a vocabulary."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import regex
from tqdm import tqdm

from pictolex.config.corpus import LanguageSettings
from pictolex.corpus.broken_images import find_broken
from pictolex.corpus.checks import Check, place
from pictolex.corpus.lines import MAX_CHARACTERS, read_lines, too_long
from pictolex.corpus.normalize import clean
from pictolex.corpus.selection import Selection, lot, select_captions
from pictolex.corpus.tables import CAPTIONS, VOCABULARY
from pictolex.corpus.tokenize import make_tokenizer, tokenizer_method
from pictolex.errors import Problem

FEW_MISSING = 0.05
MAX_HELD_OUT = 1000
# Longer than nearly any one word of its script.
UNSPACED_PHRASE = regex.compile(
    r"[\p{Han}\p{Hiragana}]{7}|[\p{Thai}\p{Khmer}\p{Lao}\p{Myanmar}]{18}"
)


class Sentence(NamedTuple):
    split: str
    image: str | None
    digest: str | None
    text: str


@dataclass(frozen=True)
class Language:
    captions: pa.Table
    """In the schema of `CAPTIONS`."""
    vocabulary: pa.Table
    """In the schema of `VOCABULARY`."""
    check: Check


def load_language(code: str, settings: LanguageSettings, cache_dir: Path, seed: int) -> Language:
    """Raises an `InputError` with every problem in the language's files."""
    language = _examine(code, settings, cache_dir, seed)
    language.check.raise_problems()
    return language


def write_language(
    code: str,
    settings: LanguageSettings,
    cache_dir: Path,
    seed: int,
    captions_path: Path | str,
    vocabulary_path: Path | str,
) -> None:
    language = load_language(code, settings, cache_dir, seed)
    CAPTIONS.write(captions_path, language.captions)
    VOCABULARY.write(vocabulary_path, language.vocabulary)


def check_language(
    code: str, settings: LanguageSettings, cache_dir: Path, seed: int, report_path: Path | str
) -> None:
    """Bad input goes into the report, so that one run can show every language's problems."""
    _examine(code, settings, cache_dir, seed).check.write(report_path)


def _examine(code: str, settings: LanguageSettings, cache_dir: Path, seed: int) -> Language:
    check = Check(code)
    selection = select_captions(settings, cache_dir, seed, check)
    unusable = _unusable_images(code, selection, settings, cache_dir, check)
    sentences = _captions(selection, unusable, settings, seed) + _plain_text(settings, check)

    tokenize = make_tokenizer(code, settings.tokenizer) if sentences else str.split
    shared: dict[str, str] = {}  # one string for each word, not for each occurrence
    rows, tokens = [], []
    for sentence in tqdm(sentences, desc=f"Tokenizing {code}", unit="caption", delay=2):
        if words := tokenize(sentence.text):
            rows.append(Sentence(*sentence[:-1], clean(sentence.text)))
            tokens.append(list(map(shared.setdefault, words, words)))
    counts = Counter(
        chain.from_iterable(t for row, t in zip(rows, tokens, strict=True) if row.split == "train")
    )
    check.words = sorted(
        (word for word, count in counts.items() if count >= settings.min_count),
        key=lambda word: (-counts[word], word),
    )
    check.statistics = {
        "tokenizer": tokenizer_method(code, settings.tokenizer),
        **_statistics(rows, counts, check.words),
        "unusable_images": len(unusable),
    }
    if settings.tokenizer.method == "whitespace":
        _require_segmented(code, tokens, check)
    if not check.problems:
        _require_enough(settings, check)

    columns = {name: [row[i] for row in rows] for i, name in enumerate(Sentence._fields)}
    vocabulary = {"word": check.words, "count": [counts[word] for word in check.words]}
    return Language(
        pa.table({**columns, "tokens": tokens}, schema=CAPTIONS.schema),
        pa.table(vocabulary, schema=VOCABULARY.schema),
        check,
    )


def _unusable_images(
    code: str, selection: Selection, settings: LanguageSettings, cache_dir: Path, check: Check
) -> set[str]:
    """The image names whose photo is missing or broken, reported as `missing_images` says."""
    images, folder, policy = selection.images(), settings.images, settings.missing_images
    if folder is None or not folder.is_dir():
        if images and folder is None and policy != "keep":
            cause = "has captions but no `images` folder; for text alone set `missing_images: keep`"
            check.problems.append(Problem(f"languages.{code}", cause))
        return set(images)

    broken = find_broken(folder, selection.files(), cache_dir)
    missing = [image for image in images if image not in selection.photos]
    faults = dict.fromkeys(missing, f"is not in {folder}")
    for image in images:
        if (photo := selection.photos.get(image)) and photo.digest in broken:
            faults[image] = broken[photo.digest]
    fate = "kept as text" if policy == "keep" else "left out"
    check.note(f"Images are missing, and their captions were {fate}", missing)
    check.note(
        f"Images are broken, and their captions were {fate}",
        (f"{image} {fault}" for image, fault in faults.items() if image in selection.photos),
    )

    if faults and (
        policy == "error" or (policy == "few" and len(faults) > FEW_MISSING * len(images))
    ):
        cause = f"{len(faults):,} of the {len(images):,} images in {code} are missing or broken"
        limit = f", over the limit of {FEW_MISSING:.0%}" if policy == "few" else ""
        fix = "if that is expected, set `missing_images` to `drop` or `keep`"
        check.problems.append(Problem(folder, f"{cause}{limit}; {fix}"))
        check.refuse(
            [
                Problem(images[image].file, f"the image {image!r} {fault}", images[image].line)
                for image, fault in faults.items()
            ]
        )
    return set(faults)


def _captions(
    selection: Selection, unusable: set[str], settings: LanguageSettings, seed: int
) -> list[Sentence]:
    photos = {image: photo for image, photo in selection.photos.items() if image not in unusable}
    held_out: set[str] = set()
    if not settings.validation and not any(i in photos for i in selection.images("validation")):
        digests = {photos[image].digest for image in selection.images("train") if image in photos}
        held_out = _hold_out(digests, settings.held_out, seed)

    sentences = []
    for split, captions in selection.splits.items():
        for caption in captions:
            if photo := photos.get(caption.image):
                own_split = "validation" if photo.digest in held_out else split
                sentences.append(Sentence(own_split, photo.path, photo.digest, caption.text))
            elif split == "train" and settings.missing_images == "keep":
                sentences.append(Sentence(split, caption.image, None, caption.text))
    return sentences


def _hold_out(digests: set[str], share: float, seed: int) -> set[str]:
    """The photos with the lowest lots, so that one more photo displaces one at most."""
    count = min(max(1, round(share * len(digests))), MAX_HELD_OUT, len(digests) // 2)
    return set(sorted(digests, key=lambda digest: lot(seed, "held out", digest))[:count])


def _plain_text(settings: LanguageSettings, check: Check) -> list[Sentence]:
    sentences = []
    for path in settings.text:
        with check.gathering():
            lines = [" ".join(line.split()) for line in read_lines(path, settings.encoding)]
            check.note("Text files are empty", [] if lines else [place(path, None)])
            numbered = enumerate(lines, 1)
            check.refuse([too_long(path, n, s) for n, s in numbered if len(s) > MAX_CHARACTERS])
            sentences += [
                Sentence("train", None, None, s) for s in lines if 0 < len(s) <= MAX_CHARACTERS
            ]
    return sentences


def _statistics(rows: list[Sentence], counts: Counter[str], words: list[str]) -> dict[str, Any]:
    splits = ("train", "validation", "test")
    captions = Counter(row.split for row in rows if row.image)
    photos = Counter(split for split, _ in {(r.split, r.digest) for r in rows if r.digest})
    return {
        **{f"{split}_captions": captions[split] for split in splits},
        **{f"{split}_photos": photos[split] for split in splits},
        "captions_without_photo": sum(1 for row in rows if row.image and not row.digest),
        "text_sentences": sum(1 for row in rows if not row.image),
        "tokens": counts.total(),
        "distinct_words": len(counts),
        "vocabulary": len(words),
        "token_coverage": round(sum(counts[word] for word in words) / max(1, counts.total()), 4),
    }


def _require_segmented(code: str, tokens: list[list[str]], check: Check) -> None:
    sample = tokens[:: 1 + len(tokens) // 1000]
    if sum(any(map(UNSPACED_PHRASE.search, words)) for words in sample) > len(sample) / 2:
        cause = "the text has no spaces between its words; set `tokenizer.method` to `auto`"
        check.problems.append(Problem(f"languages.{code}", cause))


def _require_enough(settings: LanguageSettings, check: Check) -> None:
    """Files that are each fine can still leave nothing to learn from."""
    if not (paths := settings.captions or settings.text):
        return
    found = check.statistics
    if settings.captions and settings.images and not found["train_photos"]:
        cause = f"no training caption has a usable photo in {settings.images}"
    elif not check.words:
        cause = (
            f"no word is seen {settings.min_count} times in {found['tokens']:,} words of "
            "training text; add captions or lower `min_count`"
        )
    elif settings.images and settings.validation and not found["validation_photos"]:
        cause = "no validation caption has a usable photo; remove `validation` to hold some out"
    else:
        return
    check.problems.append(Problem(paths[0], cause))
