"""Read a dictionary file back."""

from pathlib import Path

import pyarrow as pa
from pyarrow import csv


def read_lexicon(path: Path | str) -> pa.Table:
    """The file's columns. Words such as `null` and `007` stay the text that they are."""
    types = {"source": pa.string(), "target": pa.string()}
    with Path(path).open("rb") as file:
        return csv.read_csv(
            file,
            parse_options=csv.ParseOptions(delimiter="\t"),
            convert_options=csv.ConvertOptions(column_types=types),
        )
