"""Parquet tables with a declared schema."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pictolex.storage.files import Format, atomic_path

Columns: TypeAlias = Mapping[str, Any] | pa.Table


@dataclass(frozen=True)
class TableFormat(Format):
    schema: pa.Schema

    def write(self, path: Path | str, columns: Columns) -> None:
        with self.writer(path) as append:
            append(columns)

    @contextmanager
    def writer(self, path: Path | str) -> Iterator[Callable[[Columns], None]]:
        """Yield a function that appends rows, for tables larger than memory."""
        schema = self.schema.with_metadata({"format": self.tag})
        with (
            atomic_path(path) as scratch,
            scratch.open("wb") as file,
            pq.ParquetWriter(file, schema, compression="zstd") as writer,
        ):
            yield lambda columns: writer.write_table(
                pa.table({name: columns[name] for name in schema.names}, schema=schema)
            )

    def open(self, path: Path | str) -> pq.ParquetFile:
        file = pq.ParquetFile(path)
        self.check(path, (file.schema_arrow.metadata or {}).get(b"format", b"").decode())
        return file

    def read(self, path: Path | str, columns: list[str] | None = None) -> pa.Table:
        return self.open(path).read(columns)


def to_list_column(matrix: np.ndarray) -> pa.ListArray:
    """A column that holds each row of a matrix."""
    offsets = np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1]
    return pa.ListArray.from_arrays(offsets, matrix.ravel())


def to_matrix(column: pa.ChunkedArray) -> np.ndarray:
    """The inverse of `to_list_column`."""
    values: np.ndarray = column.combine_chunks().flatten().to_numpy()
    return values.reshape(len(column), len(values) // max(len(column), 1))
