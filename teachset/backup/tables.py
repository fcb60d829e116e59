"""A table's rows as JSON Lines, and back."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import batched
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.functions import Cast

from curation.bulk import insert_rows
from curation.portions import portions

# Migrations fill the first two, to which no row refers. Workers tell of themselves.
LEFT_OUT = ("contenttypes.", "auth.", "jobs.Worker")
ROWS_READ = 500
ROWS_WRITTEN, BYTES_WRITTEN = 20_000, 8 * 2**20
# JSON has no such values, so they travel as text.
SPELLED = (models.BinaryField, models.DateField, models.UUIDField, models.GenericIPAddressField)


class Table:
    def __init__(self, model: type[models.Model]) -> None:
        self.model, self.name = model, model._meta.db_table
        self.fields = sorted(model._meta.local_concrete_fields, key=lambda field: field.attname)
        self.columns = [str(field.column) for field in self.fields]

    def has_rows(self) -> bool:
        return self.model._base_manager.exists()

    def read(self) -> Iterator[list[str]]:
        """Batches of lines. A JSON column stays text, or its null could not be told from NULL."""
        columns = [
            Cast(field.attname, models.TextField())
            if isinstance(field, models.JSONField)
            else field.attname
            for field in self.fields
        ]
        rows = self.model._base_manager.order_by("pk").values_list(*columns)
        for batch in batched(rows.iterator(ROWS_READ), ROWS_READ):
            yield list(map(_encode, batch))

    def write(self, lines: Iterable[bytes]) -> Iterator[int]:
        """Yields the size of each batch that it has written."""
        spelled = [(at, f) for at, f in enumerate(self.fields) if isinstance(f, SPELLED)]
        database = connections[DEFAULT_DB_ALIAS]  # `connection` looks it up at every use
        for batch in portions(lines, len, enough=BYTES_WRITTEN, most_items=ROWS_WRITTEN):
            rows = json.loads(b"[" + b",".join(batch) + b"]")
            for at, field in spelled:
                for row in rows:
                    row[at] = field.get_db_prep_value(field.to_python(row[at]), database)
            insert_rows(self.model, self.columns, rows)
            yield len(rows)

    def last_id(self) -> int | None:
        """Not the highest that is there: the ledger's keys name rows that have been deleted."""
        if not self.model._meta.auto_field:
            return None
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [self.name])
            else:
                cursor.execute(f"SELECT pg_sequence_last_value({self._sequence()})")
            return cursor.fetchone()[0] or None

    def go_on_after(self, last_id: int) -> None:
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [self.name])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [self.name, last_id])
            else:
                cursor.execute(f"SELECT setval({self._sequence()}, %s)", [last_id])

    def _sequence(self) -> str:
        return f"pg_get_serial_sequence('{self.name}', '{self.model._meta.pk.column}')"


def every_table() -> list[Table]:
    every_model = apps.get_models(include_auto_created=True)
    return [
        Table(model)
        for model in every_model
        if model._meta.managed and not (model._meta.proxy or model._meta.label.startswith(LEFT_OUT))
    ]


def _spell(value: Any) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_spell).encode
