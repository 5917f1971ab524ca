"""Any table as rows of text cells: delimited text, a spreadsheet, JSON Lines or Parquet."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pictolex.corpus.lines import file_kind, read_bytes, read_lines
from pictolex.errors import InputError, Problem

RECORD_KINDS = (".jsonl", ".ndjson", ".parquet")
SPREADSHEET_KINDS = (".xlsx", ".xlsm", ".xls", ".ods")
SAMPLE_LINES = 1000
MAX_LINES_IN_CELL = 200
MAX_TITLE_ROWS = 20
QUOTED_CELL = re.compile(r'(?:^|(?<=[\t|;,])) *"(?:[^"]|"")*" *(?=[\t|;,]|$)', re.MULTILINE)
# An id or a file name, as opposed to a word of running text.
KEY = re.compile(r"(?=\S*?(\d|\.\w))\S+")

HeaderTest = Callable[[list[str]], object]


class Row(NamedTuple):
    line: int
    cells: list[str]
    """As written, with any spaces around them."""


class Table(NamedTuple):
    rows: list[Row]
    """Every row that is not empty, titles and header included."""
    separator: str | None
    """None for a spreadsheet, and for text with no separator, whose rows have one cell."""


def read_table(path: Path, encoding: str, is_header: HeaderTest = lambda _: False) -> Table:
    """`is_header` picks the sheet in a workbook that has several tables."""
    kind = file_kind(path)
    if kind in SPREADSHEET_KINDS:
        return _data_sheet(path, is_header)
    if kind in RECORD_KINDS:
        records = read_records(path, encoding)
        names = list(dict.fromkeys(name for _, record in records for name in record))
        rows = [Row(line, [cell_text(record.get(n)) for n in names]) for line, record in records]
        return _table([Row(0, names), *rows], None)
    return split_lines(read_lines(path, encoding))


def split_lines(lines: Sequence[str]) -> Table:
    separator = _find_separator(lines)
    if separator is None:
        return _table((Row(number, [line]) for number, line in enumerate(lines, 1)), None)
    return _table(_delimited_rows(lines, separator), separator)


def read_records(path: Path, encoding: str) -> list[tuple[int, dict[str, Any]]]:
    """The records of a JSON Lines or Parquet file, each with its line or row number."""
    if file_kind(path) == ".parquet":
        return list(enumerate(_parquet_records(path), 1))
    lines = enumerate(read_lines(path, encoding), 1)
    records = [(n, parse_json(path, line, n)) for n, line in lines if line.strip()]
    if others := [n for n, record in records if not isinstance(record, dict)]:
        raise InputError(*(Problem(path, "is not a JSON object", n) for n in others))
    return records


def parse_json(path: Path, text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON ({error.msg}, column {error.colno})"
        raise InputError(Problem(path, cause, first_line + error.lineno - 1)) from None


def cell_text(value: Any) -> str:
    """Spreadsheets and data frames turn the id 12 into 12.0, and an empty cell into NaN."""
    if isinstance(value, str):
        # JSON can spell half of a surrogate pair, as in a post that was cut within an emoji.
        return value if value.isascii() else value.encode(errors="ignore").decode()
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def header_name(cell: str) -> str:
    """`image_name` for `Image Name`."""
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def _table(rows: Iterable[Row], separator: str | None) -> Table:
    return Table([row for row in rows if any(map(str.strip, row.cells))], separator)


def _find_separator(lines: Sequence[str]) -> str | None:
    """The one on most lines. Sentences hold commas but never tabs, so tabs need fewer."""
    sample = QUOTED_CELL.sub("x", "\n".join(lines[:SAMPLE_LINES])).split("\n")
    sample = [line for line in sample if line.strip()]

    def merit(separator: str) -> tuple[float, int]:
        places = [line.index(separator) for line in sample if separator in line]
        return len(places) * {"\t": 2, "|": 1.2}.get(separator, 1), -sum(places)

    best = max("\t|;,", key=merit)
    return best if merit(best)[0] >= max(1, len(sample) / 2) else None


def _delimited_rows(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """Quotes are CSV's where they are well formed, and otherwise part of the text."""
    opens_quote = re.compile(f'(?:^|{re.escape(separator)}) *"')
    index = 0
    while index < len(lines):
        line = lines[index]
        cells, used = line.split(separator), 1
        if '"' in line and opens_quote.search(line):
            following = lines[index : index + MAX_LINES_IN_CELL]
            cells, used = _quoted_row(following, separator) or (cells, used)
        yield Row(index + 1, cells)
        index += used


def _quoted_row(lines: Sequence[str], separator: str) -> tuple[list[str], int] | None:
    """The first row's cells, and how many lines it takes."""
    padding = re.compile(f'" +(?={re.escape(separator)}|$)' if separator != "," else '" +$')
    reader = csv.reader(
        (padding.sub('"', line) + "\n" for line in lines),
        delimiter=separator,
        strict=True,
        skipinitialspace=True,
    )
    try:
        cells = next(reader)
    except csv.Error:
        return None
    spanned = [line.split(separator) for line in lines[: reader.line_num] if line.strip()]
    if separator == "\t" and len(spanned) == 1 and '"' in spanned[0]:
        return None  # a quotation mark as a word
    # Two stray quotes must not swallow the rows between them.
    if (
        len(spanned) > 1
        and all(len(row) >= max(2, len(cells)) for row in spanned)
        and (separator in "\t|" or all(KEY.fullmatch(row[0]) for row in spanned))
    ):
        return None
    return cells, reader.line_num


def _data_sheet(path: Path, is_header: HeaderTest) -> Table:
    """The one sheet with the data. Others often hold notes, but could be another language's."""
    from pictolex.corpus.spreadsheets import read_sheets

    sheets = {
        name: _table((Row(n, list(map(cell_text, row))) for n, row in enumerate(rows, 1)), None)
        for name, rows in read_sheets(path).items()
    }
    filled = [name for name, sheet in sheets.items() if sheet.rows]
    tables = [n for n in filled if any(sum(map(bool, row.cells)) > 1 for row in sheets[n].rows)]
    headed = [n for n in tables if any(is_header(r.cells) for r in sheets[n].rows[:MAX_TITLE_ROWS])]
    likely = headed or tables or filled[:1]
    if len(likely) > 1:
        cause = f"has tables on the sheets {', '.join(likely)}; save each as a file of its own"
        raise InputError(Problem(path, cause))
    return sheets[likely[0]] if likely else Table([], None)


def _parquet_records(path: Path) -> list[dict[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.read_table(pa.BufferReader(read_bytes(path)))
    except (pa.ArrowException, OSError) as error:
        raise InputError(Problem(path, f"is not a readable Parquet file ({error})")) from None
    records: list[dict[str, Any]] = table.to_pylist()
    return records
