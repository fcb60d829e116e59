"""Writes of many rows, without a model instance for each."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Expression, F, Model, QuerySet


def insert_rows(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    target = _target(model, columns)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        # By way of a temporary table, because the search index flushes after every statement.
        sqlite, marks = connection.connection, ",".join("?" * len(columns))
        sqlite.execute(f"CREATE TEMPORARY TABLE new_rows ({', '.join(columns)})")
        sqlite.executemany(f"INSERT INTO new_rows VALUES ({marks})", rows)
        sqlite.execute(f"INSERT INTO {target} SELECT * FROM new_rows")
        sqlite.execute("DROP TABLE new_rows")


def already_stored(model: type[Model], column: str, values: Sequence[bytes]) -> set[bytes]:
    """Those of the values that the column holds. The ORM would take longer than the query."""
    column = connection.ops.quote_name(column)
    select = f"SELECT {column} FROM {model._meta.db_table} WHERE {column}"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"{select} = ANY(%s)", [list(values)])
        else:
            cursor.execute(f"{select} IN ({','.join(['%s'] * len(values))})", values)
        return {row[0] for row in cursor.fetchall()}


def insert_selected(model: type[Model], source: QuerySet[Any], **columns: Expression | F) -> int:
    """INSERT … SELECT: one new row for each row of `source`."""
    selected = source.values(**{f"new_{name}": value for name, value in columns.items()})
    sql, parameters = selected.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {_target(model, list(columns))} {sql}", parameters)
        return int(cursor.rowcount)


def refresh_statistics(*models: type[Model]) -> None:
    """After a table has grown suddenly, PostgreSQL would go on planning for a small one."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            for model in models:
                cursor.execute(f"ANALYZE {connection.ops.quote_name(model._meta.db_table)}")


def _target(model: type[Model], columns: Sequence[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
