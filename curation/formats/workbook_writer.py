"""The export as an Excel workbook."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

lazy import xlsxwriter  # type: ignore[import-untyped]

from curation.formats.decoding import BLOCK_BYTES
from curation.formats.records import ExportRow, FileError

MAX_ROWS = 1_048_575  # under the header
MAX_CELL_LENGTH = 32_767  # in UTF-16 units, so an emoji counts twice
# XML writes a control character as _x000D_. XlsxWriter garbles a text that runs into such a code.
_OVERLAPPING_ESCAPES = re.compile(
    r"_x[0-9A-Fa-f]{4}(_x[0-9A-Fa-f]{4}|[\0-\x08\x0b-\x1f\ufffe\uffff])"
)
INSTEAD = "Export JSON Lines or Parquet instead."


def write_workbook(rows: Iterable[ExportRow]) -> Iterator[bytes]:
    """The workbook is built on disk first, so any FileError comes before the first byte."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "export.xlsx")
        settings = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(path, settings) as workbook:
            sheet = workbook.add_worksheet("Examples")
            as_text = workbook.add_format({"num_format": "@"})  # so 007 stays 007 when edited
            sheet.set_column(0, 1, 48, as_text)
            sheet.set_column(2, len(ExportRow._fields) - 1, 16, as_text)
            sheet.freeze_panes(1, 0)
            sheet.write_row(0, 0, ExportRow._fields, workbook.add_format({"bold": True}))
            for number, row in enumerate(rows, 1):
                _check_fit(number, row)
                for column, text in enumerate(row):
                    if text:
                        sheet.write_string(number, column, text)
        with path.open("rb") as file:
            yield from iter(lambda: file.read(BLOCK_BYTES), b"")


def _check_fit(number: int, row: ExportRow) -> None:
    if number > MAX_ROWS:
        raise FileError(f"A sheet holds at most {MAX_ROWS:,} examples. {INSTEAD}")
    for column, text in zip(row._fields, row, strict=True):
        if text and (problem := _cell_problem(text)):
            raise FileError(f'The {column} of the example "{row.input[:40]}" {problem}. {INSTEAD}')


def _cell_problem(text: str) -> str | None:
    if len(text.encode("utf-16-le")) > 2 * MAX_CELL_LENGTH:
        return f"is longer than the {MAX_CELL_LENGTH:,} characters that a cell holds"
    if found := _OVERLAPPING_ESCAPES.search(text):
        return f"holds {found[0]!r}, which a workbook would change"
    return None
