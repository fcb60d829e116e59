"""Makes a backup while people go on working."""

import json
import shutil
from contextlib import suppress
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from jobs.lease import Watcher
from payments.queries.books import one_moment
from teachset.backup import FORMAT, MANIFEST, Manifest, TableEntry
from teachset.backup.tables import Table, every_table
from teachset.operations.files import files_at, named_files


def save_site(target: IO[bytes], watcher: Watcher) -> Manifest:
    """The rows of one moment, and the files that they refer to. `target` may be a pipe.

    A file is complete before a row names it, and is deleted only once none does. So a copy is whole
    if a row named it both before and after, and files come first, until no new one has appeared.
    """
    copied: dict[str, list[str]] = {}
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        while True:
            with one_moment():
                names = named_files()
                if names <= copied.keys():
                    tables = _save_tables(archive, watcher)
                    break
            for name in names - copied.keys():
                watcher(0, "Files")
                copied[name] = [file for file in files_at(name) if _save_file(archive, file)]
        manifest = Manifest(
            format=FORMAT,
            version=settings.VERSION,
            made_at=timezone.now().isoformat(timespec="seconds"),
            currency=settings.CURRENCY,
            tables=tables,
            files=sorted(file for name in names for file in copied[name]),
            lost_files=sorted(name for name in names if not copied[name]),
        )
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def _save_file(archive: ZipFile, name: str) -> bool:
    entry = ZipInfo(f"files/{name}")  # only packed: weights do not compress
    with (
        suppress(FileNotFoundError),
        default_storage.open(name) as stored,
        archive.open(entry, "w", force_zip64=True) as member,
    ):
        shutil.copyfileobj(stored, member)
        return True
    return False


def _save_tables(archive: ZipFile, watcher: Watcher) -> dict[str, TableEntry]:
    tables, entries = every_table(), {}
    for done, table in enumerate(tables):
        watcher(done / len(tables), table.name)
        entries[table.name] = _save_table(archive, table)
    return entries


def _save_table(archive: ZipFile, table: Table) -> TableEntry:
    rows = 0
    with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as member:
        for lines in table.read():
            member.write("\n".join([*lines, ""]).encode())
            rows += len(lines)
    return TableEntry(columns=table.columns, rows=rows, last_id=table.last_id())
