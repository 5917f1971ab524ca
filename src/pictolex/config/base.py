"""What all settings models share."""

import codecs
import glob
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo


class Settings(BaseModel):
    """An attribute's docstring is its entry in the config reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


def _under_data_dir(path: Path, info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("data_dir", "")) / path.expanduser()


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _expand_patterns(paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """A pattern that matches nothing stays, for the input check to name."""
    found: list[Path] = []
    for path in paths:
        matches = sorted(path.parent.glob(path.name)) if glob.has_magic(path.name) else []
        found += matches if matches and not path.exists() else [path]
    return tuple(found)


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"{name!r} is no text encoding; try utf-8, cp1252 or utf-16") from None


# Reruns follow the content of every DataPath in a rule's settings, and not its name.
DataPath = Annotated[Path, AfterValidator(_under_data_dir)]
DataPaths = Annotated[
    tuple[DataPath, ...], BeforeValidator(as_list), AfterValidator(_expand_patterns)
]
Encoding = Annotated[str, AfterValidator(_known_encoding)]
