"""The export as an Excel workbook."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from curation.formats.decoding import BLOCK_BYTES
from curation.formats.records import ExportRow, FileError

MAX_ROWS = 1_048_575  # under the header
MAX_CELL_LENGTH = 32_767  # in UTF-16 units, so an emoji counts twice
INSTEAD = "Export JSON Lines or Parquet instead."


def write_workbook(rows: Iterable[ExportRow]) -> Iterator[bytes]:
    """The workbook is built on disk first, so any FileError comes before the first byte."""
    import xlsxwriter  # type: ignore[import-untyped]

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
        if text and len(text.encode("utf-16-le")) > 2 * MAX_CELL_LENGTH:
            raise FileError(
                f'The {column} of the example "{row.input[:40]}" is longer than the '
                f"{MAX_CELL_LENGTH:,} characters that a cell holds. {INSTEAD}"
            )
