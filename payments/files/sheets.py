"""Downloads for a spreadsheet, in which a text stays text and an amount is a number."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import batched

from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
lazy import xlsxwriter  # type: ignore[import-untyped]

from curation.formats.formula_guard import guard
from curation.formats.workbook_writer import MAX_ROWS
from curation.formats.writing import FORMATS
from payments.money import format_amount

Row = Sequence[str | Decimal]


def number(amount: int) -> Decimal:
    return Decimal(format_amount(amount))


def sheet(name: str, format: str, columns: Row, rows: Iterable[Row]) -> StreamingHttpResponse:
    if format == "xlsx":
        return download(name, format, [_workbook(columns, rows)])
    if format == "csv":
        return download(name, format, _guarded_csv(columns, rows))
    raise ValidationError("The format is csv or xlsx.")


def download(name: str, format: str, blocks: Iterable[bytes]) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{name}.{format}") or ""
    return StreamingHttpResponse(
        blocks,
        content_type=FORMATS[format].content_type,
        headers={"Content-Disposition": disposition, "Cache-Control": "no-store"},
    )


def as_csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _guarded_csv(columns: Row, rows: Iterable[Row]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + as_csv([columns])
    for batch in batched(rows, 1000):
        yield as_csv([guard(c) if isinstance(c, str) else c for c in row] for row in batch)


def _workbook(columns: Row, rows: Iterable[Row]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        page = workbook.add_worksheet()
        as_text = workbook.add_format({"num_format": "@"})
        as_amount = workbook.add_format({"num_format": "0.00####"})
        page.set_column(0, len(columns) - 1, 22)
        page.freeze_panes(1, 0)
        page.write_row(0, 0, columns, workbook.add_format({"bold": True}))
        for position, row in enumerate(rows, 1):
            if position > MAX_ROWS:
                raise ValidationError(f"A workbook holds {MAX_ROWS:,} rows. Download the CSV.")
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    page.write_string(position, column, cell, as_text)
                else:
                    page.write_number(position, column, cell, as_amount)
    return file.getvalue()
