"""A dictionary in the formats that other programs read."""

import uuid
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from pictolex.errors import PictolexError
from pictolex.storage.files import atomic_path, write_lines

SPREADSHEET_ROWS = 1_048_575
# Any fixed namespace will do: it gives a word the same LIFT guid in every export.
LIFT_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, "pictolex")


def write_muse(path: Path, lexicon: pd.DataFrame) -> None:
    pairs = zip(lexicon["source"], lexicon["target"], strict=True)
    write_lines(path, (f"{_unspaced(source)} {_unspaced(target)}" for source, target in pairs))


def write_word2vec(path: Path, vectors: Mapping[str, pd.DataFrame]) -> None:
    """`vectors` holds each language's, indexed by word. With several, a key is `de:hund`."""
    lines = []
    for language, table in vectors.items():
        prefix = f"{language}:" if len(vectors) > 1 else ""
        for word, row in zip(table.index, np.asarray(table).tolist(), strict=True):
            lines.append(" ".join([prefix + _unspaced(word), *(f"{x:.5f}" for x in row)]))
    write_lines(path, [f"{len(lines)} {next(iter(vectors.values())).shape[1]}", *lines])


def write_lift(path: Path, lexicon: pd.DataFrame, source: str, target: str) -> None:
    """LIFT 0.13, which FieldWorks imports: an entry for a word, a sense for each translation."""

    def add_text(parent: Element, tag: str, language: str, text: str) -> None:
        SubElement(SubElement(parent, tag, lang=language.replace("_", "-")), "text").text = text

    root = Element("lift", version="0.13", producer="pictolex")
    entries: dict[str, Element] = {}
    for row in lexicon.to_dict("records"):
        word, guid = row["source"], uuid.uuid5(LIFT_NAMESPACE, f"{source} {row['source']}")
        if word not in entries:
            entries[word] = SubElement(root, "entry", id=f"{word}_{guid}", guid=str(guid))
            add_text(SubElement(entries[word], "lexical-unit"), "form", source, word)
        sense_id = uuid.uuid5(guid, f"{target} {row['target']}")
        sense = SubElement(entries[word], "sense", id=str(sense_id))
        add_text(sense, "gloss", target, row["target"])
        certainty = f", confidence {row['confidence']:.2f}" if "confidence" in row else ""
        add_text(SubElement(sense, "note"), "form", "en", f"From pictolex{certainty}.")
    indent(root)
    with atomic_path(path) as scratch:
        ElementTree(root).write(scratch, encoding="UTF-8", xml_declaration=True)


def write_spreadsheet(path: Path, lexicon: pd.DataFrame) -> None:
    """With its `verdict` column filled in, the sheet is a known-pairs file."""
    if len(lexicon) > SPREADSHEET_ROWS:
        raise PictolexError(
            f"A sheet holds {SPREADSHEET_ROWS:,} rows, not {len(lexicon):,}. "
            "Export fewer translations a word, or raise the least confidence."
        )
    with atomic_path(path) as scratch, xlsxwriter.Workbook(scratch) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same bytes every time
        sheet, text = book.add_worksheet("dictionary"), book.add_format({"num_format": "@"})
        for column, name in enumerate(lexicon.columns):
            if name not in ("source", "target"):
                sheet.set_column(column, column, 13)
                sheet.write_column(1, column, lexicon[name].tolist())
                continue
            sheet.set_column(column, column, 26, text)  # what is typed in later is text too
            for row, word in enumerate(lexicon[name], 1):
                write_text(sheet, row, column, word, text)
        verdict, last = len(lexicon.columns), max(len(lexicon), 1)
        sheet.write_row(0, 0, [*lexicon.columns, "verdict"], book.add_format({"bold": True}))
        choices = {"validate": "list", "source": ["right", "wrong"]}
        sheet.data_validation(1, verdict, last, verdict, choices)
        sheet.autofilter(0, 0, last, verdict)
        sheet.freeze_panes(1, 0)


def write_text(sheet: Worksheet, row: int, column: int, text: str, style: Format) -> None:
    """A cell that never becomes a formula, a number, a date or a link."""
    if text.startswith("<r>"):  # in one piece, XlsxWriter would take it for markup
        sheet.write_rich_string(row, column, text[0], style, text[1:], style)
    else:
        sheet.write_string(row, column, text, style)


def _unspaced(word: str) -> str:
    """These formats end a word at a space."""
    return "_".join(word.split())
