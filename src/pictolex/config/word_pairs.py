"""Settings for a file of word pairs: a gold dictionary, or pairs that are already known."""

from pathlib import Path
from typing import Any

from pydantic import model_validator

from pictolex.config.base import DataPath, Encoding, Settings


class WordPairsFile(Settings):
    """A dictionary file. Its path alone will do."""

    path: DataPath
    """A word and its translations on each line, as text or a spreadsheet."""
    encoding: Encoding = "utf-8"
    """The file's text encoding."""
    first: str | None = None
    """The language of the first column: `source`, `target` or its code. By default the header
    decides where it names the languages, and otherwise the source comes first."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str | Path) else value
