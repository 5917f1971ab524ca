"""Reads parallel text as users hold it. No line is dropped, so outputs match it line for line."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import median_high

from pictolex.alignment.languages import Languages
from pictolex.config.parallel import HeldOutFiles, ParallelFiles
from pictolex.corpus.checks import Check
from pictolex.corpus.lines import all_lines, file_kind, read_text
from pictolex.corpus.rows import (
    MAX_TITLE_ROWS,
    RECORD_KINDS,
    SPREADSHEET_KINDS,
    Row,
    Table,
    read_table,
    split_lines,
)
from pictolex.corpus.word_pairs import header_layout
from pictolex.errors import InputError, Problem

BARS = "|||"
TABLE_KINDS = (*SPREADSHEET_KINDS, *RECORD_KINDS)
Pair = tuple[str, str]


def read_pairs(files: ParallelFiles, languages: Languages) -> list[Pair]:
    if files.both:
        return [pair for path in files.both for pair in _read_both(path, files.encoding, languages)]
    parts = [(files.source, files.target)]
    if len(files.source) == len(files.target):
        # File by file, so that a line missing from one is not made up for by the next.
        parts = [((one,), (other,)) for one, other in zip(*parts[0], strict=True)]
    pairs: list[Pair] = []
    for source_paths, target_paths in parts:
        source, target = (_lines(paths, files.encoding) for paths in (source_paths, target_paths))
        size = min(len(source), len(target))
        if _has_text(source[size:] + target[size:]):
            raise _unequal(target_paths, len(target), _names(source_paths), len(source))
        pairs += zip(source, target, strict=False)
    return pairs


def read_sources(files: ParallelFiles, languages: Languages) -> list[str]:
    """The sentences to translate, without opening a file that holds only references."""
    if files.both:
        return [source for source, _ in read_pairs(files, languages)]
    return _lines(files.source, files.encoding)


def read_references(files: HeldOutFiles, languages: Languages) -> tuple[list[str], list[list[str]]]:
    """The sentences, and each one's references that are not blank."""
    pairs = read_pairs(files, languages)
    references = [[target] for _, target in pairs]
    for path in files.references:
        lines = _lines([path], files.encoding)
        if _has_text(lines[len(pairs) :]) or _has_text([s for s, _ in pairs[len(lines) :]]):
            raise _unequal([path], len(lines), _names(files.source or files.both), len(pairs))
        for own, line in zip(references, lines, strict=False):
            own.append(line)
    return [source for source, _ in pairs], [list(filter(str.strip, own)) for own in references]


def split_pairs(lines: Sequence[str], path: Path | str) -> list[Pair]:
    """Lines of `source ||| target`, or with a tab in place of the bars."""
    separator, name = (BARS, f"`{BARS}`") if _mostly(BARS, lines) else ("\t", "tabs")
    cells = [line.split(separator) if line.strip() else ["", ""] for line in lines]
    fix = f"put one `{BARS}` or one tab between the sides"
    _refuse(
        Problem(path, f"has {len(own) - 1} {name}; {fix}", line)
        for line, own in enumerate(cells, 1)
        if len(own) != 2
    )
    return [(source, target) for source, target in cells]


def _read_both(path: Path, encoding: str, languages: Languages) -> list[Pair]:
    if file_kind(path) in TABLE_KINDS:
        return _table_pairs(read_table(path, encoding), 0, path, languages)
    lines = _lines([path], encoding)
    if _mostly(BARS, lines):
        return split_pairs(lines, path)
    return _table_pairs(split_lines(lines), len(lines), path, languages)


def _mostly(separator: str, lines: Sequence[str]) -> bool:
    return 2 * sum(separator in line for line in lines) >= sum(bool(line.strip()) for line in lines)


def _table_pairs(table: Table, lines: int, path: Path, languages: Languages) -> list[Pair]:
    header, columns = _find_header(table.rows, languages)
    rows = [row for row in table.rows if not header or row.line > header.line]
    columns = columns or _text_columns(rows, path)
    width = len(header.cells) if header else _usual_width(rows)
    fix = "has more columns than the others; quote a sentence that holds the separator"
    _refuse(Problem(path, fix, row.line) for row in rows if _has_text(row.cells[width:]))

    # A table has no empty rows, but the line numbers tell where they were.
    pairs: list[Pair] = []
    line = header.line + 1 if header else 1
    for row in rows:
        pairs += [("", "")] * (row.line - line)
        source, target = (row.cells[c] if c < len(row.cells) else "" for c in columns)
        pairs.append((source, target))
        line = row.line + 1 + ("".join(row.cells).count("\n") if table.separator else 0)
    return pairs + [("", "")] * (lines + 1 - line)


def _find_header(rows: list[Row], languages: Languages) -> tuple[Row | None, list[int]]:
    """The first row of several cells, if it names the sides, and their columns."""
    full = (row for row in rows[:MAX_TITLE_ROWS] if sum(bool(c.strip()) for c in row.cells) > 1)
    row = next(full, None)
    if not row or not (layout := header_layout(row.cells, *(side.code for side in languages))):
        return None, []
    return row, [layout.word, layout.translations[0]][:: -1 if layout.target_first else 1]


def _usual_width(rows: list[Row]) -> int:
    """The number of columns that half of the rows reach."""
    widths = [max(c for c, cell in enumerate(row.cells, 1) if cell.strip()) for row in rows]
    return max(2, median_high(widths or [0]))


def _text_columns(rows: list[Row], path: Path) -> list[int]:
    """Without a header, the two columns that hold more than ids."""
    filled = [
        [row.cells[column].strip() for row in rows if column < len(row.cells)]
        for column in range(_usual_width(rows))
    ]
    columns = [column for column, cells in enumerate(filled) if any(cells)]
    if len(columns) > 2:
        columns = [c for c in columns if not all(map(str.isdigit, filter(None, filled[c])))]
    if len(columns) > 2:
        fix = "add a header that names two of them `source` and `target`"
        raise InputError(Problem(path, f"has {len(columns)} columns of text; {fix}"))
    if len(columns) < 2:
        raise InputError(Problem(path, f"holds no pairs; put a tab or `{BARS}` between the sides"))
    return columns


def _lines(paths: Sequence[Path], encoding: str) -> list[str]:
    if tables := [path for path in paths if file_kind(path) in TABLE_KINDS]:
        raise InputError(Problem(tables[0], "is a table, where a sentence a line is needed"))
    return list(chain.from_iterable(all_lines(read_text(path, encoding)) for path in paths))


def _has_text(lines: Sequence[str]) -> bool:
    return any(map(str.strip, lines))


def _names(paths: Sequence[Path]) -> str:
    return " + ".join(map(str, paths))


def _unequal(paths: Sequence[Path], count: int, other: str, other_count: int) -> InputError:
    cause = f"has {count} lines, but {other} has {other_count}; they must match line for line"
    return InputError(Problem(_names(paths), cause))


def _refuse(problems: Iterator[Problem]) -> None:
    check = Check("")
    check.refuse(list(problems))
    check.raise_problems()
