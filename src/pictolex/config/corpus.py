"""Settings for one language's captions, photos and text."""

from typing import Any, Literal

from pydantic import Field, PositiveInt, model_validator

from pictolex.config.base import DataPath, DataPaths, Encoding, Settings


class TokenizerSettings(Settings):
    """How text becomes words."""

    method: Literal["auto", "moses", "unicode", "fugashi", "jieba", "whitespace"] = "auto"
    """`auto` picks by language code. `whitespace` is for text that is already tokenized."""
    lowercase: bool = True
    """Whether to lower-case."""
    letters: str = ""
    """Characters that count as letters in this language, such as the apostrophe."""


class CaptionFiles(Settings):
    """Files of captions."""

    captions: DataPaths = ()
    """A caption file, a list of them, or a pattern such as `train.*.de.gz`."""
    image_list: DataPath | None = None
    """For files that hold captions alone, as in Multi30k: each line's image."""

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
    """Captions that choose the checkpoint. Without them, some images are held out."""
    test: CaptionFiles | None = None
    """Captions that score the captioner's own."""
    text: DataPaths = ()
    """Plain text in this language, a sentence a line."""
    only_images: DataPath | None = None
    """A list of images. Training uses the captions of these alone."""
    part: ImagePart | None = None
    """Train on one part of the images, as the paper does with a shared set."""
    missing_images: Literal["error", "drop", "keep"] = "error"
    """What a caption without a usable photo means: an error, one to drop, or text to keep."""
    encoding: Encoding = "utf-8"
    """The text encoding of this language's files."""
    tokenizer: TokenizerSettings = Field(default_factory=TokenizerSettings)
    min_count: PositiveInt = 5
    """The vocabulary keeps the words seen this many times or more."""
