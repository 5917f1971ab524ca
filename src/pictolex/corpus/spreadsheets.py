"""The sheets of an Excel or OpenDocument workbook, as the cells that a person sees."""

import io
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from pictolex.corpus.lines import file_kind, read_bytes
from pictolex.errors import InputError, Problem


def read_sheets(path: Path) -> dict[str, list[list[Any]]]:
    merges = file_kind(path) != ".ods"  # calamine has none for OpenDocument
    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges)
                rows = sheets[about.name] = sheet.to_python(skip_empty_area=False)
                # An image name that is merged down beside its captions belongs to each of them.
                for (top, column), (bottom, _) in sheet.merged_cell_ranges if merges else []:
                    for row in rows[top + 1 : bottom + 1]:
                        row[column : column + 1] = rows[top][column : column + 1]
    except CalamineError as error:
        raise InputError(Problem(path, f"is not a readable spreadsheet ({error})")) from None
    return sheets
