"""The report that every input check writes, and the gate that stops a run on its problems."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pictolex.errors import InputError, Problem
from pictolex.storage.files import JsonFormat

CHECK = JsonFormat("check", 1)
# {"checks": [{"subject", "notes": [{"message", "count", "items"}], "statistics"}]}
SUMMARY = JsonFormat("check-summary", 1)
MAX_ALIKE = 20


@dataclass(frozen=True)
class Note:
    """Something that was left out or deserves a look, but does not stop the run."""

    message: str
    count: int
    items: list[str]


@dataclass
class Check:
    """What was found in one language, dictionary or parallel text."""

    subject: str
    problems: list[Problem] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    statistics: dict[str, Any] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    """A language's vocabulary, most frequent first."""

    def note(self, message: str, items: Iterable[str]) -> None:
        if listed := list(dict.fromkeys(items)):
            self.notes.append(Note(message, len(listed), listed))

    def refuse(self, alike: Sequence[Problem]) -> None:
        """Add problems of one kind, without letting thousands of them hide the other kinds."""
        self.problems += alike[:MAX_ALIKE]
        if rest := alike[MAX_ALIKE:]:
            self.problems.append(Problem(rest[0].file, f"and {len(rest):,} more like these"))

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Record an `InputError` from the block and carry on after it."""
        try:
            yield
        except InputError as error:
            self.refuse(error.problems)

    def raise_problems(self) -> None:
        if self.problems:
            raise InputError(*dict.fromkeys(self.problems))

    def write(self, path: Path | str) -> None:
        problems = [{**vars(p), "file": str(p.file)} for p in dict.fromkeys(self.problems)]
        notes = [vars(note) for note in self.notes]
        CHECK.write(path, {**vars(self), "problems": problems, "notes": notes})

    @classmethod
    def read(cls, path: Path | str) -> "Check":
        content = CHECK.read(path)
        content["problems"] = [Problem(**problem) for problem in content["problems"]]
        content["notes"] = [Note(**note) for note in content["notes"]]
        return cls(**content)


def place(file: Path, line: int | None) -> str:
    """For notes, which are shared in reports and so hold no folder names."""
    return f"{file.name}, line {line}" if line else file.name


def require_clean(report_paths: Iterable[Path | str], summary_path: Path | str) -> None:
    """Raise every problem of every report, or gather their notes and statistics."""
    checks = [Check.read(path) for path in report_paths]
    Check("input", [problem for check in checks for problem in check.problems]).raise_problems()
    summary = [
        {"subject": c.subject, "notes": list(map(asdict, c.notes)), "statistics": c.statistics}
        for c in checks
    ]
    SUMMARY.write(summary_path, {"checks": summary})
