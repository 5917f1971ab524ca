"""Settings for one language's captions, photos and text."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from pictolex.config.base import DataPath, DataPaths, Encoding, Settings


def _valid_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is no regular expression: {error}") from None
    return pattern


class TokenizerSettings(Settings):
    """How text becomes words."""

    method: Literal["auto", "moses", "unicode", "fugashi", "jieba", "whitespace"] = "auto"
    """`auto` picks by language code. `whitespace` is for text that is already tokenized."""
    lowercase: bool = True
    """Whether to lower-case."""
    letters: str = Field(default="", max_length=64)
    """Characters that count as letters in this language, such as the apostrophe."""


class CaptionFiles(Settings):
    """Files of captions."""

    captions: DataPaths = ()
    """A caption file, a list of them, or a pattern such as `train.*.de.gz`."""
    image_list: DataPath | None = None
    """For files that hold captions alone, as in Multi30k: each line's image."""
    only_images: DataPath | None = None
    """A list of images, one a line. Only their captions are taken from these files."""
    image_column: str | None = None
    """The header of a table's image column, where it is not found by itself."""
    caption_column: str | None = None
    """The header of a table's caption column, where it is not found by itself."""
    image_name: Annotated[str, AfterValidator(_valid_pattern)] | None = None
    """A regular expression whose first group, or else whole match, is the photo's name:
    `^[0-9]+` finds `667626.jpg` for `667626_18933d713e.jpg#zhc#0`."""

    @model_validator(mode="before")
    @classmethod
    def _from_paths(cls, value: Any) -> Any:
        return {"captions": value} if isinstance(value, str | list) else value


class ImagePart(Settings):
    """One of several disjoint parts of an image set that languages share."""

    index: PositiveInt
    """Which part this language takes, from 1."""
    of: PositiveInt = 2
    """The number of parts."""


class LanguageSettings(CaptionFiles):
    """One language. Its key is a language code such as `de` or `pt-BR`."""

    images: DataPath | None = None
    """The folder of photos, searched with its subfolders."""
    validation: CaptionFiles | None = None
    """Captions that choose the checkpoint. Without them, some images are held out. With
    `only_images` alone, they come from the training files."""
    held_out: float = Field(default=0.05, gt=0, le=0.5)
    """The share of photos held out when no validation captions are given; 1,000 at most."""
    test: CaptionFiles | None = None
    """Captions that score the captioner's own."""
    text: DataPaths = ()
    """Plain text in this language, a sentence a line."""
    part: ImagePart | None = None
    """Train on one part of the images, as the paper does with a shared set."""
    missing_images: Literal["few", "error", "drop", "keep"] = "few"
    """What a caption without a usable photo means: an `error`, one to `drop`, or text to `keep`.
    `few` drops and lists them, and stops the run when over 5% of the images are affected."""
    encoding: Encoding = "utf-8"
    """The text encoding of this language's files."""
    tokenizer: TokenizerSettings = Field(default_factory=TokenizerSettings)
    min_count: PositiveInt = 5
    """The vocabulary keeps the words seen this many times or more."""
