"""The formats that a dataset can be exported in."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from curation.formats.records import ExportRow
from curation.formats.text_writers import write_alpaca, write_chat, write_csv, write_jsonl
from curation.formats.workbook_writer import write_workbook
lazy from curation.formats.parquet_writer import write_parquet

XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class ExportFormat:
    label: str
    extension: str  # without the dot
    content_type: str
    write: Callable[[Iterable[ExportRow]], Iterator[bytes]]
    has_splits: bool = True


def _write_parquet(rows: Iterable[ExportRow]) -> Iterator[bytes]:
    return write_parquet(rows)  # naming it in the table below would load pyarrow


FORMATS = {
    "jsonl": ExportFormat("JSON Lines", "jsonl", "application/jsonl", write_jsonl),
    "csv": ExportFormat("CSV", "csv", "text/csv; charset=utf-8", write_csv),
    "xlsx": ExportFormat("Excel workbook", "xlsx", XLSX_TYPE, write_workbook),
    "parquet": ExportFormat("Parquet", "parquet", "application/vnd.apache.parquet", _write_parquet),
    "chat": ExportFormat(
        "Chat messages", "jsonl", "application/jsonl", write_chat, has_splits=False
    ),
    "alpaca": ExportFormat("Alpaca", "json", "application/json", write_alpaca, has_splits=False),
}
