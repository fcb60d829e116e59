"""The export as Parquet. Importing this module loads pyarrow, which is slow and large."""

import io
from array import array
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import accumulate
from typing import IO, Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from curation.formats.decoding import BLOCK_BYTES
from curation.formats.records import ExportRow

GROUP_CHARACTERS = 2**22
GROUP_ROWS = 20_000
SCHEMA = pa.schema(
    (name, pa.list_(pa.string()) if name == "alternatives" else pa.string())
    for name in ExportRow._fields
)


class ParquetWriter:
    """Collects rows and writes them in groups of bounded size."""

    def __init__(self, file: IO[bytes]) -> None:
        self._writer = pq.ParquetWriter(file, SCHEMA, compression="zstd")
        self._rows: list[ExportRow] = []
        self._length = 0

    def add(self, row: ExportRow) -> None:
        self._rows.append(row)
        self._length += len(row.input) + len(row.output or "")
        self._length += len(row.alternatives) + len(row.metadata)
        if len(self._rows) >= GROUP_ROWS or self._length >= GROUP_CHARACTERS:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._writer.close()

    def _flush(self) -> None:
        if self._rows:
            columns = [
                _lists(values) if name == "alternatives" else _strings(values)
                for name, values in zip(SCHEMA.names, zip(*self._rows, strict=True), strict=True)
            ]
            self._writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=SCHEMA))
            self._rows, self._length = [], 0


def write_parquet(rows: Iterable[ExportRow]) -> Iterator[bytes]:
    block = io.BytesIO()  # may be emptied under the writer, which counts its position itself
    writer = ParquetWriter(block)
    for row in rows:
        writer.add(row)
        if block.tell() >= BLOCK_BYTES:
            yield block.getvalue()
            block.truncate(block.seek(0))
    writer.close()
    yield block.getvalue()


def _strings(texts: Sequence[str | None]) -> pa.Array[Any]:
    """Built from buffers, because `pa.array` imports pandas where it is installed: 40 MB more."""
    encoded = [(text or "").encode() for text in texts]
    present = np.packbits(np.array([text is not None for text in texts], bool), bitorder="little")
    validity, data = pa.py_buffer(present.data), pa.py_buffer(b"".join(encoded))
    return pa.Array.from_buffers(pa.string(), len(texts), [validity, _offsets(encoded), data])


def _lists(json_texts: Sequence[str]) -> pa.Array[Any]:
    lists = [orjson.loads(text) if text else () for text in json_texts]
    items = _strings([*each for each in lists])
    kind = pa.list_(pa.string())
    return pa.Array.from_buffers(kind, len(lists), [None, _offsets(lists)], children=[items])


def _offsets(values: Iterable[Sized]) -> pa.Buffer:
    return pa.py_buffer(array("i", accumulate(map(len, values), initial=0)))
