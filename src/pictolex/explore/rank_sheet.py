"""The sheet on which judges rank translations from A to D, as in Watanabe et al. (2003).

It names no system, and has no key that could be lost or seen: a row's `item` is a digest of its
sentence and translation, which is matched against the run's translations on reading.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import xlsxwriter

from pictolex.alignment.languages import Language, Languages
from pictolex.alignment.parallel import read_references
from pictolex.corpus.checks import Check
from pictolex.corpus.rows import header_name, read_table
from pictolex.errors import InputError, PictolexError, Problem
from pictolex.evaluation.translations import read_translations
from pictolex.explore.exports import write_text
from pictolex.explore.run_folder import RunFolder
from pictolex.storage.digests import digest_of
from pictolex.storage.files import atomic_path

RANKS = ("A", "B", "C", "D")
GUIDE = "A: perfect. B: fair. C: acceptable. D: nonsense."
WIDTHS = {"item": 14, "sentence": 9, "source": 45, "reference": 45, "translation": 45, "rank": 8}


class Ranks(NamedTuple):
    shares: dict[str, list[float]]  # each system's percentages of A, A+B and A+B+C
    counted: int  # sentences, once for each sheet, on which every system has a rank
    incomplete: int


@dataclass(frozen=True)
class Translations:
    sources: list[str]
    references: list[list[str]]
    systems: dict[str, list[str]]

    @classmethod
    def of_run(cls, run: str | None, pair_name: str | None) -> Self:
        folder = RunFolder.find(run)
        tested = [pair for pair in folder.pairs if pair.settings.test]
        pair = tested[0] if len(tested) == 1 and not pair_name else folder.pair(pair_name)
        if not pair.settings.test:
            raise PictolexError(f"The pair {pair.name} has no `test` sentences.")
        source, target = (
            Language(code, folder.settings.languages[code].tokenizer)
            for code in (pair.source, pair.target)
        )
        systems: dict[str, list[str]] = {
            system: read_translations(folder.file(pair.name, "translations", f"{system}.txt"))
            for system in pair.settings.tested_systems
        }
        return cls(*read_references(pair.settings.test, Languages(source, target)), systems)

    def export(self, path: Path, sentences: int | None = None) -> int:
        """Returns the number of rows. Systems that give the same translation share one."""
        if path.suffix.lower() != ".xlsx":
            raise PictolexError(f"{path}: the sheet's name must end in .xlsx.")
        if path.exists():
            raise PictolexError(f"{path} exists and may hold a judge's ranks; choose another name.")
        numbers = [n for n, source in enumerate(self.sources) if source.strip()]
        numbers = sorted(random.Random(0).sample(numbers, len(numbers))[:sentences])
        rows = [
            (item, n + 1, self.sources[n].strip(), next(iter(self.references[n]), "").strip(), text)
            for n in numbers
            # Digests are in no order that could give a system away.
            for item, text in sorted(
                {(self._item(n, own), own[n]) for own in self.systems.values()}
            )
        ]
        with atomic_path(path) as scratch, xlsxwriter.Workbook(scratch) as book:
            sheet = book.add_worksheet("ranks")
            style = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
            sheet.write_string(0, 0, f"Give each translation a rank. {GUIDE}")
            sheet.write_row(1, 0, WIDTHS, book.add_format({"bold": True}))
            for column, width in enumerate(WIDTHS.values()):
                sheet.set_column(column, column, width, style)
            for row, cells in enumerate(rows, 2):
                for column, cell in enumerate(cells):
                    write_text(sheet, row, column, str(cell), style)
            choices = {"validate": "list", "source": list(RANKS), "input_message": GUIDE}
            sheet.data_validation(2, len(WIDTHS) - 1, len(rows) + 1, len(WIDTHS) - 1, choices)
            sheet.freeze_panes(2, 0)
        return len(rows)

    def read(self, paths: Sequence[Path]) -> Ranks:
        """Systems are compared on the same sentences, so one counts only if it is ranked whole."""
        items = [
            [self._item(n, own) for own in self.systems.values()] for n in range(len(self.sources))
        ]
        known = {item for own in items for item in own}
        complete, incomplete = [], 0
        for path in paths:
            ranks = _read_sheet(path, known)
            on_sheet = [[ranks.get(item) for item in own] for own in items if ranks.keys() & own]
            complete += [own for own in on_sheet if all(own)]
            incomplete += sum(not all(own) for own in on_sheet)
        if not complete:
            raise PictolexError("No sentence has a rank for each of its translations yet.")
        shares = {
            system: [100 * sum(r in RANKS[:k] for r in ranks) / len(ranks) for k in (1, 2, 3)]
            for system, ranks in zip(self.systems, zip(*complete, strict=True), strict=True)
        }
        return Ranks(shares, len(complete), incomplete)

    def _item(self, n: int, translations: list[str]) -> str:
        # The letter keeps a spreadsheet from reading 12e34 as a number.
        return "t" + digest_of([n, self.sources[n].strip(), translations[n]])[:11]


def _read_sheet(path: Path, known: set[str]) -> dict[str, str]:
    """Each item's rank, which may be blank."""

    def is_header(cells: list[str]) -> bool:
        return {"item", "rank"} <= set(map(header_name, cells))

    rows = read_table(path, "utf-8", is_header).rows
    if not (header := next((row for row in rows if is_header(row.cells)), None)):
        raise InputError(Problem(path, "has no columns `item` and `rank`; use `export-ranks`"))
    ranks: dict[str, str] = {}
    problems = []
    for line, cells in (row for row in rows if row.line > header.line and not is_header(row.cells)):
        values = dict(zip(map(header_name, header.cells), map(str.strip, cells), strict=False))
        item, rank = values.get("item", "").lower(), values.get("rank", "").upper()
        if item not in known:
            if rank:
                cause = f"{item!r} is none of this pair's translations; have they changed since?"
                problems.append(Problem(path, cause, line))
        elif rank not in (*RANKS, ""):
            problems.append(Problem(path, f"{rank!r} is no rank; write A, B, C or D", line))
        elif rank and ranks.get(item, "") not in ("", rank):
            problems.append(Problem(path, f"{item} has two different ranks", line))
        else:
            ranks[item] = rank or ranks.get(item, "")
    check = Check(path.name)
    check.refuse(problems)
    check.raise_problems()
    return ranks
