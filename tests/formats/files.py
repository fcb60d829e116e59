"""Small files, made and read in memory."""

import io
from collections.abc import Iterable, Mapping
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from curation.formats.reading import Source, open_source
from curation.formats.records import ExportRow, ReadOptions, Record, Refusal
from curation.formats.writing import FORMATS


def opened(name: str, content: str | bytes, **options: Any) -> Source:
    data = content.encode() if isinstance(content, str) else content
    return open_source(io.BytesIO(data), name, ReadOptions(**options))


def records(name: str, content: str | bytes, **options: Any) -> list[Record]:
    """The file's records, having checked that the options it reports read it the same way."""
    source = opened(name, content, **options)
    found = list(source.records)
    assert [row for row in found if isinstance(row, Refusal)] == []
    assert list(opened(name, content, **vars(source.options)).records) == found
    return [row for row in found if isinstance(row, Record)]


def pairs(name: str, content: str | bytes, **options: Any) -> list[tuple[str, ...]]:
    return [(record.input, *record.outputs) for record in records(name, content, **options)]


def refusals(name: str, content: str | bytes, **options: Any) -> str:
    rows = opened(name, content, **options).records
    return "\n".join(f"line {row.line}: {row.reason}" for row in rows if isinstance(row, Refusal))


def exported(format: str, rows: Iterable[ExportRow]) -> bytes:
    return b"".join(FORMATS[format].write(rows))


def example(text: str, output: str | None, split: str = "train") -> ExportRow:
    return ExportRow(text, output, "", split, "", "")


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
