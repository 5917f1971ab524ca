"""Errors that users can act on. They are shown without a traceback."""

from dataclasses import dataclass
from pathlib import Path


class PictolexError(Exception):
    """The message names the cause and, where there is one, the fix."""


@dataclass(frozen=True)
class Problem:
    """One thing wrong with a user's file."""

    file: Path | str
    cause: str
    line: int | None = None

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.cause}"


class InputError(PictolexError):
    """Every problem found in the input, so that one round of fixes is enough."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))
