"""The formats that a dataset can be exported in."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from curation.formats.records import ExportRow
from curation.formats.text_writers import write_alpaca, write_chat, write_csv, write_jsonl


@dataclass(frozen=True)
class ExportFormat:
    label: str
    extension: str  # without the dot
    content_type: str
    write: Callable[[Iterable[ExportRow]], Iterator[bytes]]


FORMATS = {
    "jsonl": ExportFormat("JSON Lines", "jsonl", "application/jsonl", write_jsonl),
    "csv": ExportFormat("CSV", "csv", "text/csv; charset=utf-8", write_csv),
    "chat": ExportFormat("Chat messages", "jsonl", "application/jsonl", write_chat),
    "alpaca": ExportFormat("Alpaca", "json", "application/json", write_alpaca),
}
