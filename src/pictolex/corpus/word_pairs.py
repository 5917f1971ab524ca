"""Reads dictionaries: gold ones, and pairs that a user knows to be right or wrong."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pictolex.config.corpus import TokenizerSettings
from pictolex.config.word_pairs import WordPairsFile
from pictolex.corpus.checks import Check, place
from pictolex.corpus.normalize import base_language, normalize_word
from pictolex.corpus.rows import MAX_TITLE_ROWS, HeaderTest, Row, header_name, read_table
from pictolex.errors import InputError, Problem

Verdict = Literal["right", "wrong", "unchecked"]

VERDICTS: dict[str, Verdict] = {
    **dict.fromkeys(["right", "correct", "yes", "true", "ok", "y", "1", "✓"], "right"),
    **dict.fromkeys(["wrong", "incorrect", "no", "false", "n", "0", "✗"], "wrong"),
    **dict.fromkeys(["unchecked", "unsure", "?"], "unchecked"),
}
# The part that a column plays, by its header. `word` is the first language, whichever that is.
ROLES = {
    "source": r"(source|src)(_word)?",
    "target": r"(target|tgt|trg)s?(_word)?(_?\d+)?",
    "word": r"(head)?word|term|lemma|original",
    "translation": r"(translation|gloss|meaning|foreign)s?(_?\d+)?",
    "verdict": r"verdict|correct|right_wrong|judge?ment",
    "score": r"rank|score|confidence",
}
# `Hund = dog`, `Hund - dog`, `Hund: dog`
TYPED_SEPARATOR = re.compile(r"(?<!\s)\s+(?:[-–—=→]|::|->|=>)\s+|(?<=\w):\s+|(?<=\w)=(?=\w)")
LIST_SEPARATOR = re.compile(r"(?<=\w)[,;]\s+(?=\w)")
COMMENT = re.compile(r"#(\s|#|$)")
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?(e[-+]?\d+)?%?", re.IGNORECASE)


class WordPair(NamedTuple):
    source: str
    target: str
    verdict: Verdict
    """`right` in a plain dictionary; `unchecked` for the rows that a review left blank."""
    line: int


class Layout(NamedTuple):
    word: int
    translations: list[int]
    verdict: int | None = None
    target_first: bool = False
    guessed: bool = False
    """Whether the rows are a program's guesses, which are not right until someone says so."""
    labels: tuple[int, ...] = ()
    """Columns, counted from 1, that hold such things as a part of speech."""


def read_word_pairs(
    file: WordPairsFile,
    source_code: str,
    source_tokenizer: TokenizerSettings,
    target_code: str,
    target_tokenizer: TokenizerSettings,
    check: Check | None = None,
) -> list[WordPair]:
    """The pairs in file order, spelled as tokens. Skipped rows are noted in `check`."""
    check = check or Check("")
    rows = _read_rows(file, lambda cells: header_layout(cells, source_code, target_code))
    layout, body = _find_layout(rows, source_code, target_code)
    if layout.verdict is None and rows and "verdict" in map(header_name, rows[0].cells[1:]):
        cause = "has a header without the columns `source` and `target`"
        raise InputError(Problem(file.path, cause, rows[0].line))
    check.note("Columns that repeat a few labels were not read", map(str, layout.labels))
    target_first = _target_first(file, source_code, target_code, layout.target_first)
    check.statistics["first"] = target_code if target_first else source_code
    pairs, incomplete = [], []
    for row, verdict in zip(body, _verdicts(file, body, layout), strict=True):
        word = _cell(row, layout.word)
        translations = [text for c in layout.translations if (text := _cell(row, c))]
        if len(layout.translations) == 1 and translations:
            translations = LIST_SEPARATOR.split(translations[0])
        if not word or not translations:
            incomplete.append(f"{place(file.path, row.line)}: {' '.join(row.cells).strip()[:60]}")
            continue
        for translation in translations:
            source, target = (translation, word) if target_first else (word, translation)
            source = normalize_word(source, source_code, source_tokenizer)
            target = normalize_word(target, target_code, target_tokenizer)
            pairs.append(WordPair(source, target, verdict, row.line))
    if not pairs:
        cause = (
            "holds no word pairs; put a word and its translation on each line, with a tab between"
        )
        raise InputError(Problem(file.path, cause))
    check.note("Rows without both a word and a translation were left out", incomplete)
    return pairs


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _read_rows(file: WordPairsFile, is_header: HeaderTest) -> list[Row]:
    rows, separator = read_table(file.path, file.encoding, is_header)
    if separator in (",", ";") and all(TYPED_SEPARATOR.search(r.cells[0]) for r in rows[-5:]):
        # In `Hund = dog, hound` the commas are not what separates the languages.
        rows = [Row(line, [separator.join(cells)]) for line, cells in rows]
    rows = [Row(line, [cell.strip() for cell in cells]) for line, cells in rows]
    rows = [row for row in rows if not COMMENT.match(row.cells[0]) or any(row.cells[1:])]
    if any(len(row.cells) > 1 for row in rows):
        return rows

    rows = [Row(line, _split_typed(cells[0])) for line, cells in rows]
    start = next((i for i, row in enumerate(rows[:MAX_TITLE_ROWS]) if _is_one_pair(row)), 0)
    if unclear := [row for row in rows[start:] if len(row.cells) > 2 and not _is_one_pair(row)]:
        fix = "does not show where the translation starts; separate the columns with tabs"
        raise InputError(
            *(Problem(file.path, f"{' '.join(r.cells)[:60]!r} {fix}", r.line) for r in unclear)
        )
    return rows[start:]


def _split_typed(line: str) -> list[str]:
    cells = TYPED_SEPARATOR.split(line, maxsplit=1)
    return cells if len(cells) > 1 else line.split()


def _is_one_pair(row: Row) -> bool:
    extra = [cell.lower() for cell in row.cells[2:]]
    return len(row.cells) > 1 and (
        not extra
        or extra in (["right"], ["wrong"], ["verdict"])
        or all(map(NUMBER.fullmatch, extra))
    )


def _find_layout(rows: list[Row], source_code: str, target_code: str) -> tuple[Layout, list[Row]]:
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if layout := header_layout(row.cells, source_code, target_code):
            return layout, [other for other in rows[index + 1 :] if other.cells != row.cells]

    # With no header, a word is followed by its translations, and perhaps numbers or a verdict.
    filled: dict[int, list[str]] = {}
    for row in rows:
        if sum(map(bool, row.cells)) > 1:
            for column, cell in enumerate(row.cells):
                if cell:
                    filled.setdefault(column, []).append(cell.lower())
    columns = [c for c in sorted(filled) if not all(map(NUMBER.fullmatch, filled[c]))]
    if len(columns) < 2:
        columns = sorted(filled) or [0]
    word, *translations = columns
    if len(translations) == 2:
        marks = filled[translations[1]]
        if sum(mark in VERDICTS for mark in marks) > len(marks) / 2:
            return Layout(word, translations[:1], translations[1]), rows
    labels = [c for c in translations[1:] if 3 * len(set(filled[c])) <= len(filled[c])]
    translations = [column for column in translations if column not in labels]
    return Layout(word, translations, labels=tuple(column + 1 for column in labels)), rows


def header_layout(cells: Sequence[str], source_code: str, target_code: str) -> Layout | None:
    """The columns that a row names, or None if it is no header."""
    names = [header_name(cell) for cell in cells]
    found = {
        role: [i for i, name in enumerate(names) if re.fullmatch(pattern, name)]
        for role, pattern in ROLES.items()
    }
    for role, code in (("source", source_code), ("target", target_code)):
        language = base_language(code)
        labels = {header_name(code), language, "english" if language == "en" else language}
        found[role] = found[role] or [i for i, name in enumerate(names) if name in labels]
    verdict, guessed = next(iter(found["verdict"]), None), bool(found["score"])
    sources, targets = found["source"], found["target"]
    if "english" in names[:2] and not (sources and targets) and cells[0].istitle():
        # `German, English`: the other language's name can be anything.
        other = [1 - names.index("english")]
        sources, targets = (sources, other) if sources else (other, targets)
    sources, targets = sources or found["word"], targets or found["translation"]
    if not sources or not targets or sources == targets or max(sources + targets) >= len(cells):
        return None
    if targets[0] < sources[0] and len(targets) == 1:
        return Layout(targets[0], sources, verdict, True, guessed)
    return Layout(sources[0], targets, verdict, False, guessed)


def _target_first(file: WordPairsFile, source_code: str, target_code: str, default: bool) -> bool:
    if file.first is None:
        return default
    if file.first not in ("source", "target", source_code, target_code):
        cause = f"`first` is {file.first!r}, but must be {source_code} or {target_code}"
        raise InputError(Problem(file.path, cause))
    return file.first in ("target", target_code)


def _verdicts(file: WordPairsFile, rows: Sequence[Row], layout: Layout) -> list[Verdict]:
    if layout.verdict is None:
        return ["right"] * len(rows)
    marks = [_cell(row, layout.verdict).lower().rstrip(".!") for row in rows]
    if unknown := [(r, m) for r, m in zip(rows, marks, strict=True) if m and m not in VERDICTS]:
        fix = "is no verdict; write right or wrong, or leave it blank"
        raise InputError(*(Problem(file.path, f"{m!r} {fix}", r.line) for r, m in unknown))
    # In a user's own list where only mistakes are marked, the rest are right.
    reviewed = layout.guessed or any(VERDICTS.get(mark) == "right" for mark in marks)
    return [VERDICTS.get(mark, "unchecked" if reviewed else "right") for mark in marks]
