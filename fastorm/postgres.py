"""Prepared statements, straight through libpq.

Django sends plain text, which PostgreSQL takes longer to plan than to run, and psycopg's own
cursor costs more than either.
"""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, Self

from psycopg import Connection, OperationalError, abc, errors, pq
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq.abc import PGresult

_WELL = (pq.ExecStatus.COMMAND_OK, pq.ExecStatus.TUPLES_OK)


class PreparingCursor:
    """As much of a cursor as Django's wrapper needs. It lasts as long as its connection."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._libpq = connection, connection.pgconn
        self._statements: dict[str, tuple[bytes, abc.Transformer]] = {}
        self._rows: list[Any] = []
        self._sql = ""

    @property
    def _query(self) -> SimpleNamespace:
        """Where Django's log of queries looks for the text."""
        return SimpleNamespace(query=self._sql.encode())

    @classmethod
    def of(cls, connection: Any) -> Self:
        if not hasattr(connection, "preparing_cursor"):
            connection.preparing_cursor = cls(connection)
        return connection.preparing_cursor  # type: ignore[no-any-return]

    def execute(self, sql: str, parameters: Sequence[Any]) -> None:
        self._sql = sql
        is_idle = self._libpq.transaction_status == pq.TransactionStatus.IDLE
        if is_idle and not self._connection.autocommit:
            self._checked(self._libpq.exec_(b"BEGIN"))
        name, adapter = self._statements.get(sql) or self._prepare(sql, len(parameters))
        values: Any = adapter.dump_sequence(parameters, [PyFormat.TEXT] * len(parameters))
        result = self._checked(self._libpq.exec_prepared(name, values))
        adapter.set_pgresult(result)
        self._rows = adapter.load_rows(0, result.ntuples, tuple)
        adapter.set_pgresult(None, set_loaders=False)

    def fetchall(self) -> list[tuple[Any, ...]]:
        rows, self._rows = self._rows, []
        return rows

    def _prepare(self, sql: str, count: int) -> tuple[bytes, abc.Transformer]:
        name = f"fastorm_{len(self._statements)}".encode()
        numbered = sql % tuple(f"${number + 1}" for number in range(count))
        self._checked(self._libpq.prepare(name, numbered.encode()))
        self._statements[sql] = name, Transformer(self._connection)
        return self._statements[sql]

    def _checked(self, result: PGresult) -> PGresult:
        if result.status in _WELL:
            return result
        if self._connection.closed:
            raise OperationalError(result.get_error_message())
        raise errors.error_from_result(result)
