"""Running a statement that will be run again."""

from collections.abc import Sequence
from typing import Any

lazy from fastorm.postgres import PreparingCursor


def run(connection: Any, sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    """Its rows, if it has any."""
    if connection.vendor == "postgresql":
        connection.close_if_health_check_failed()
        if connection.connection is None:
            connection.ensure_connection()
        cursor = connection._prepare_cursor(PreparingCursor.of(connection.connection))
    else:
        cursor = connection.cursor()
    cursor.execute(sql, parameters)
    with connection.wrap_database_errors:
        return cursor.cursor.fetchall()  # type: ignore[no-any-return]
