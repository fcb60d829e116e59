from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from curation.formats.records import FileError, ReadOptions, Record, Refusal, UnclearColumns
from curation.models import Import
from curation.queries.imports import reading

ROWS_SHOWN = 12


@dataclass
class Preview:
    options: ReadOptions
    format: str = ""
    columns: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    problem: str = ""  # why the file cannot be read with these options


def preview_of(upload: Import, options: ReadOptions, path: Path | None = None) -> Preview:
    """The first rows of an upload, as they would be imported."""
    if not (path or upload.file):
        return Preview(options, problem="The file is no longer kept. Upload it again.")
    try:
        with reading(upload, options, path) as source:
            rows = list(islice(source.records, ROWS_SHOWN))
    except FileError as error:
        columns = error.columns if isinstance(error, UnclearColumns) else []
        return Preview(options, columns=columns, problem=str(error))
    return Preview(
        source.options,
        source.format,
        source.columns,
        records=[row for row in rows if isinstance(row, Record)],
        refusals=[row for row in rows if isinstance(row, Refusal)],
    )
