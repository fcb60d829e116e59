"""Parquet files. Importing this module loads pyarrow, which is slow and large."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from typing import IO, Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from curation.formats.limits import check_unpacked_size
from curation.formats.records import FileError, Refusal
from curation.formats.table import Row, Table
from curation.formats.values import Unusable, not_a_number

BATCH_ROWS = 2_048
BATCH_BYTES = 2**22


class ParquetReader:
    def __init__(self, file: IO[bytes]) -> None:
        with _reading():
            self._file = pq.ParquetFile(file, buffer_size=BATCH_BYTES // 16, pre_buffer=False)
        facts = self._file.metadata
        size = sum(facts.row_group(index).total_byte_size for index in range(facts.num_row_groups))
        check_unpacked_size(size)
        self._batch_rows = max(1, min(BATCH_ROWS, BATCH_BYTES * facts.num_rows // max(size, 1)))
        self.fraction = 0.0

    def read(self) -> Table:
        columns = self._file.schema_arrow.names
        if len(set(columns)) < len(columns):
            raise FileError("Two columns have the same name. Rename one of them.")
        return Table("Parquet", columns, self._rows(columns))

    def _rows(self, columns: list[str]) -> Iterator[Row | Refusal]:
        done = size = 0
        with _reading():
            for batch in self._file.iter_batches(self._batch_rows, use_threads=False):
                size += batch.nbytes  # a repeated text is stored once, so the stated size is low
                check_unpacked_size(size)
                for number, values in enumerate(zip(*map(_values, batch.columns), strict=True)):
                    yield done + number + 1, dict(zip(columns, values, strict=True))
                done += batch.num_rows
                self.fraction = done / self._file.metadata.num_rows


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise FileError(f"The Parquet file cannot be read ({error}). Write it again.") from None


def _values(column: pa.Array[Any]) -> list[Any]:
    kind = column.type
    if pa.types.is_float32(kind):  # as a Python float, 0.1 would become 0.10000000149
        return [text and _plain(float(text)) for text in column.cast(pa.string()).to_pylist()]
    if pa.types.is_timestamp(kind):  # Python's datetime cannot hold nanoseconds
        column = column.cast(pa.string())
    values = column.to_pylist()
    if kind in (pa.string(), pa.large_string(), pa.list_(pa.string())):
        return values
    return [_plain(value) for value in values]


def _plain(value: object) -> object:
    """The value as JSON can hold it."""
    match value:
        case float() if not math.isfinite(value):
            return not_a_number(str(value))
        case None | str() | int() | float():
            return value
        case Decimal():
            return orjson.Fragment(f"{value:f}")
        case date() | time():
            return value.isoformat()
        case list() | tuple():
            return [_plain(item) for item in value]
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case bytes():
            return Unusable("holds bytes, not text; remove the column or store it as text")
    return str(value)
