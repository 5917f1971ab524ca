"""The blind sheet, out to a judge and back."""

from dataclasses import replace

import openpyxl
import pytest

from pictolex.errors import PictolexError
from pictolex.explore.rank_sheet import Translations

SOURCES = [f"satz {n}" for n in range(20)]
TRANSLATIONS = Translations(
    SOURCES,
    [["<r>reference</r>"]] * 20,
    {
        "model4": [f"=bad {n}" if n % 2 else f"good {n}" for n in range(20)],
        "best": [f"good {n}" for n in range(20)],
    },
)


def judge(path, rank):
    """Rank each row by its translation, and sort the rows as a judge might."""
    book = openpyxl.load_workbook(path)
    rows = sorted(book.active.iter_rows(min_row=3, values_only=True), key=lambda row: row[4])
    for number, row in enumerate(rows, 3):
        for column, value in enumerate([*row[:5], rank(row[4])], 1):
            book.active.cell(number, column, value)
    book.save(path)


@pytest.fixture
def sheet(tmp_path):
    assert TRANSLATIONS.export(tmp_path / "ranks.xlsx") == 30
    return tmp_path / "ranks.xlsx"


def test_the_sheet_is_blind_and_holds_only_text(sheet):
    rows = list(openpyxl.load_workbook(sheet).active.iter_rows(min_row=3, max_col=5))
    assert {cell.data_type for row in rows for cell in row} == {"s"}
    assert not {"model4", "best"} & {cell.value for row in rows for cell in row}
    first = {row[1].value: row[4].value for row in reversed(rows)}
    assert 0 < sum("bad" in text for text in first.values()) < 10


def test_ranks_come_back_to_their_systems(sheet):
    judge(sheet, lambda text: None if text == "=bad 1" else " c" if "bad" in text else "A")
    shares, counted, incomplete = TRANSLATIONS.read([sheet])
    assert (counted, incomplete) == (19, 1)
    assert shares == {"model4": [1000 / 19, 1000 / 19, 100], "best": [100] * 3}


def test_a_sheet_is_never_overwritten_or_misread(sheet):
    with pytest.raises(PictolexError, match="No sentence has a rank"):
        TRANSLATIONS.read([sheet])
    judge(sheet, lambda text: "E" if text == "good 0" else "A")
    with pytest.raises(PictolexError, match="'E' is no rank"):
        TRANSLATIONS.read([sheet])
    with pytest.raises(PictolexError, match="have they changed"):
        replace(TRANSLATIONS, systems={"best": SOURCES}).read([sheet])
    with pytest.raises(PictolexError, match="exists"):
        TRANSLATIONS.export(sheet)
