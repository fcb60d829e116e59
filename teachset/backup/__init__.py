"""A whole site in one ZIP file, in a form that SQLite and PostgreSQL both read.

manifest.json holds a `Manifest`, tables/NAME.jsonl a list of values for each row, and files/ what
the rows refer to.
"""

from typing import TypedDict

from django.template.defaultfilters import pluralize

FORMAT = 1
MANIFEST = "manifest.json"


class TableEntry(TypedDict):
    columns: list[str]
    rows: int
    last_id: int | None  # ever given out


class Manifest(TypedDict):
    format: int
    version: str
    made_at: str
    currency: str
    tables: dict[str, TableEntry]
    files: list[str]
    lost_files: list[str]  # that rows refer to, and that the storage lacked


def summary(manifest: Manifest) -> str:
    rows = sum(entry["rows"] for entry in manifest["tables"].values())
    files, lost = len(manifest["files"]), ", ".join(manifest["lost_files"])
    contents = f"{rows:,} rows and {files:,} file{pluralize(files)}, as of {manifest['made_at']}."
    return f"{contents} The storage lacked {lost}." if lost else contents
