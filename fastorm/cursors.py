from typing import Any


def preparing_cursor(connection: Any) -> Any:
    """Django's own sends PostgreSQL plain text, which takes it longer to plan than to run."""
    if connection.vendor != "postgresql":
        return connection.cursor()
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    connection.connection.prepare_threshold = 0  # of no effect on Django's cursors
    with connection.wrap_database_errors:
        return connection._prepare_cursor(connection.Database.Cursor(connection.connection))
