"""Fills an empty site from a backup: all of it, or nothing."""

import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import SuspiciousOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, transaction

from curation.bulk import refresh_statistics
from jobs.lease import Watcher
from teachset.backup import FORMAT, MANIFEST, Manifest
from teachset.backup.tables import Table, every_table
from teachset.operations.files import prepare_files


def restore_site(source: IO[bytes], watcher: Watcher) -> Manifest:
    tables = every_table()
    with _damage_refused(), ZipFile(source) as archive, ExitStack() as undoing:
        manifest: Manifest = json.loads(archive.read(MANIFEST))
        _check_fit(manifest, tables)
        prepare_files()
        for name in manifest["files"]:
            watcher(0, "Files")
            if not _is_stored(archive, name):
                undoing.callback(default_storage.delete, name)
                with archive.open(f"files/{name}") as member:
                    default_storage.save(name, File(member))
        with transaction.atomic():
            _restore_tables(archive, manifest, tables, watcher)
        undoing.pop_all()
    refresh_statistics(*(table.model for table in tables))
    return manifest


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, SuspiciousOperation) as error:
        raise ValidationError(f"This is not a whole backup of Teachset: {error}") from error
    except (DataError, IntegrityError) as error:
        raise ValidationError(f"The database refuses a row of the backup: {error}") from error


def _check_fit(manifest: Manifest, tables: list[Table]) -> None:
    columns = {name: entry["columns"] for name, entry in manifest["tables"].items()}
    if manifest["format"] != FORMAT or columns != {table.name: table.columns for table in tables}:
        raise ValidationError(
            f"The backup has other tables: Teachset {manifest['version']} made it on "
            f"{manifest['made_at'][:10]}. Restore it with that code, and then upgrade."
        )
    if manifest["currency"] != settings.CURRENCY:
        currency = manifest["currency"]
        raise ValidationError(f"Its books are in {currency}. Set TEACHSET_CURRENCY={currency}.")
    if any(table.has_rows() for table in tables):
        raise ValidationError(
            "This site is not empty. Restore into a new TEACHSET_HOME or a new database."
        )


def _is_stored(archive: ZipFile, name: str) -> bool:
    """As it is when only the database is new."""
    if not default_storage.exists(name):
        return False
    checksum = 0
    with default_storage.open(name) as stored:
        for chunk in stored.chunks():
            checksum = zlib.crc32(chunk, checksum)
    if checksum != archive.getinfo(f"files/{name}").CRC:
        raise ValidationError(f"The storage holds another {name}. Restore into an empty one.")
    return True


def _restore_tables(
    archive: ZipFile, manifest: Manifest, tables: list[Table], watcher: Watcher
) -> None:
    done, total = 0, sum(entry["rows"] for entry in manifest["tables"].values())
    for table in tables:
        with archive.open(f"tables/{table.name}.jsonl") as member:
            for rows in table.write(member):
                done += rows
                watcher(done / total, table.name)
        if last_id := manifest["tables"][table.name]["last_id"]:
            table.go_on_after(last_id)
    if done != total:
        raise ValueError(f"it has {done:,} rows, and should have {total:,}")
