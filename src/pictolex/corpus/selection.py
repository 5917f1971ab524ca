"""Which captions a language uses, and which photo each describes. Nothing here is decoded or
tokenized, so the workflow can ask while it plans."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, combinations
from pathlib import Path
from typing import NamedTuple

from pictolex.config.corpus import CaptionFiles, ImagePart, LanguageSettings
from pictolex.corpus.caption_files import Caption, read_captions, read_image_list
from pictolex.corpus.checks import Check
from pictolex.corpus.image_names import EXTENSION, Name, distinct_photos, match_names, photo_name
from pictolex.errors import InputError, Problem
from pictolex.storage.digests import UNREADABLE, content_digests, digest_of


class Photo(NamedTuple):
    path: str
    digest: str


@dataclass
class Selection:
    splits: dict[str, list[Caption]]
    """The captions of `train`, `validation` and `test`, before any photos are held out."""
    photos: dict[str, Photo]
    """The file for each image name that has one."""

    def identity(self, image: str) -> str:
        """What every name of one photo has in common, in any language: if possible its content."""
        photo = self.photos.get(image)
        if photo and photo.digest != UNREADABLE:
            return photo.digest
        return Name.parse(image).stem

    def images(self, *splits: str) -> dict[str, Caption]:
        """Each image name with its first caption."""
        first: dict[str, Caption] = {}
        for split in splits or self.splits:
            for caption in self.splits[split]:
                first.setdefault(caption.image, caption)
        return first

    def files(self) -> dict[str, str]:
        """The path of each photo in use, by digest."""
        photos = sorted(self.photos[image] for image in self.images() if image in self.photos)
        return {photo.digest: photo.path for photo in reversed(photos)}


def named_photos(settings: LanguageSettings, cache_dir: Path, seed: int) -> dict[str, str]:
    """The photos that a language's captions use, broken ones included: digest to relative path."""
    check = Check("")
    files = select_captions(settings, cache_dir, seed, check).files()
    files.pop(UNREADABLE, None)
    return {} if check.problems else dict(sorted(files.items()))


def select_captions(
    settings: LanguageSettings, cache_dir: Path, seed: int, check: Check
) -> Selection:
    selection = Selection(_read_splits(settings, check), {})
    if settings.images and settings.captions:
        with check.gathering():
            files = _list_folder(settings.images, cache_dir)
            selection.photos = _match_photos(selection.images(), files, check)
    if settings.part:
        _take_part(selection, settings.part, seed)
    _keep_splits_apart(selection, check)
    return selection


def lot(seed: int, purpose: str, identity: str) -> int:
    """A random number that stays with a photo whatever other photos come and go."""
    return int(digest_of([seed, purpose, identity]), 16)


def _read_splits(settings: LanguageSettings, check: Check) -> dict[str, list[Caption]]:
    # Several splits can come from one file, which is then read, and reported on, once.
    read: dict[tuple[Path, CaptionFiles], list[Caption]] = {}

    def captions_of(files: CaptionFiles) -> list[Caption]:
        layout = files.model_copy(update={"captions": (), "only_images": None})
        for path in files.captions:
            if (path, layout) not in read:
                read[path, layout] = []
                with check.gathering():
                    read[path, layout] = read_captions(path, files, settings.encoding, check)
        return [caption for path in files.captions for caption in read[path, layout]]

    training = _inherit(CaptionFiles(), settings)
    own = captions_of(training)
    splits = {"train": [caption for caption in own if caption.split in (None, "train")]}
    if own and not splits["train"]:
        cause = "marks every caption as validation or test, which leaves none to train on"
        check.problems.append(Problem(own[0].file, cause))
    splits["train"] = _restrict(splits["train"], settings, settings.encoding, check)
    for split, given in (("validation", settings.validation), ("test", settings.test)):
        files = _inherit(given, settings) if given else training
        captions = captions_of(files)
        if not files.only_images and (not given or any(c.split == split for c in captions)):
            captions = [caption for caption in captions if caption.split == split]
        splits[split] = _restrict(captions, files, settings.encoding, check)
    return splits


def _inherit(files: CaptionFiles, language: LanguageSettings) -> CaptionFiles:
    """Validation and test files are laid out as the training files, unless they say otherwise."""
    names = ["image_column", "caption_column", "image_name"]
    if not files.captions:
        names += ["captions", "image_list"]
    return files.model_copy(update={n: getattr(files, n) or getattr(language, n) for n in names})


def _restrict(
    captions: list[Caption], files: CaptionFiles, encoding: str, check: Check
) -> list[Caption]:
    if not files.only_images:
        return captions
    with check.gathering():
        listed = [
            photo_name(n, files.image_name) for n in read_image_list(files.only_images, encoding)
        ]
        wanted = match_names({caption.image for caption in captions}, filter(None, listed))
        if captions and not wanted:
            cause = (
                f"names none of the captions' images, such as {captions[0].image!r}; "
                "if they differ by a prefix or suffix, set `image_name`"
            )
            raise InputError(Problem(files.only_images, cause))
        used = set(chain.from_iterable(wanted.values()))
        check.note(
            f"Images in {files.only_images.name} have no caption",
            (name for name in listed if captions and name and name not in used),
        )
        return [caption for caption in captions if caption.image in wanted]
    return []


def _list_folder(folder: Path, cache_dir: Path) -> dict[str, str]:
    if not folder.is_dir():
        cause = (
            "is a file, where a folder of photos is needed" if folder.exists() else "no such folder"
        )
        raise InputError(Problem(folder, cause))
    try:
        return content_digests(folder, cache_dir)
    except OSError as error:
        raise InputError(Problem(error.filename, f"cannot be read ({error.strerror})")) from None


def _match_photos(
    images: dict[str, Caption], files: dict[str, str], check: Check
) -> dict[str, Photo]:
    # Notes and raw files often lie beside a photo under its name.
    candidates = [f for f in files if f in images or EXTENSION.search(f) or not Path(f).suffix]
    claims: dict[str, list[str]] = defaultdict(list)
    ambiguous = {}
    for image, paths in match_names(images, candidates).items():
        if len({files[path] for path in paths}) > 1:
            ambiguous[image] = f"could be {' or '.join(paths[:3])}; give its folder and extension"
        claims[paths[0]].append(image)

    photos = {}
    for path, names in claims.items():
        if path in names:  # with both a.jpg and a.png captioned, a missing a.png is not a.jpg
            names = [name for name in names if name == path or not distinct_photos(name, path)]
        elif pair := next((p for p in combinations(names, 2) if distinct_photos(*p)), None):
            ambiguous[pair[1]] = f"and {pair[0]!r} both match {path}; which is meant?"
        photos.update(dict.fromkeys(names, Photo(path, files[path])))
    check.refuse(
        [
            Problem(images[image].file, f"the image {image!r} {cause}", images[image].line)
            for image, cause in ambiguous.items()
        ]
    )
    return photos


def _take_part(selection: Selection, part: ImagePart, seed: int) -> None:
    taken = {
        image
        for image in selection.images("train")
        if lot(seed, "part", selection.identity(image)) % part.of == part.index - 1
    }
    selection.splits["train"] = [c for c in selection.splits["train"] if c.image in taken]


def _keep_splits_apart(selection: Selection, check: Check) -> None:
    """A photo that chooses or scores the captioner must not also train it."""

    def key(image: str) -> object:
        # Not the stem alone: train/1.jpg and val/1.jpg can both be missing.
        return selection.identity(image) if image in selection.photos else Name.parse(image)[:2]

    reserved = {key(image) for image in selection.images("validation", "test")}
    if not reserved:
        return
    training = selection.images("train")
    shared = {image: None for image in training if key(image) in reserved}
    check.note("Images that are also in the validation or test set were not trained on", shared)
    if training and len(shared) == len(training):
        cause = "all of its images are in the validation or test set, which leaves none to train on"
        check.problems.append(Problem(next(iter(training.values())).file, cause))
    selection.splits["train"] = [c for c in selection.splits["train"] if c.image not in shared]
