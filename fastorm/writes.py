"""Like `save` and `delete`, but with no signals and no expressions as values."""

from collections.abc import Iterable
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model
from django.db.models.expressions import DatabaseDefault

from fastorm.statements import run


def insert[Row: Model](row: Row) -> Row:
    """What is left to a `db_default` is read when it is first asked for."""
    given, attributes = [], vars(row)
    for field in row._meta.concrete_fields:
        if isinstance(attributes[field.attname], DatabaseDefault):
            del attributes[field.attname]
        elif not field.primary_key:
            given.append(field)
    columns, marks = ", ".join(f'"{field.column}"' for field in given), ", %s" * len(given)
    statement = f'INSERT INTO "{row._meta.db_table}" ({columns}) VALUES ({marks[2:]}) RETURNING id'
    [(row.pk,)] = _execute(statement, row, given)
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def store(row: Model, **values: object) -> None:
    """Set these fields, and save nothing else."""
    for name, value in values.items():
        setattr(row, name, value)
    fields: list[Any] = [row._meta.get_field(name) for name in values]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    statement = f'UPDATE "{row._meta.db_table}" SET {changes} WHERE id = %s'
    _execute(statement, row, [*fields, row._meta.pk])


def delete(row: Model) -> None:
    """Only for a row that nothing refers to."""
    _execute(f'DELETE FROM "{row._meta.db_table}" WHERE id = %s', row, [row._meta.pk])


def _execute(statement: str, row: Model, fields: Iterable[Any]) -> list[tuple[Any, ...]]:
    connection = connections[DEFAULT_DB_ALIAS]
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    return run(connection, statement, values)
