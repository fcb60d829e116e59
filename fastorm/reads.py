import copy
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet

from fastorm.cursors import preparing_cursor

Row = TypeVar("Row")


class Slot(Expression):
    """Stands for an argument while the query is compiled."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class prepared(Generic[Row]):
    """Decorates a function that builds a queryset. It is compiled once, and calls return its rows.

    The function sees stand-ins for its arguments, so it may only put them into filters.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._compiled = cache(self._compile)

    def __call__(self, *arguments: Any) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        rows, template, sql, slots = self._compiled(connection.vendor, len(arguments))
        values = [_stored(argument, connection) for argument in arguments]
        parameters = [values[one.position] if isinstance(one, Slot) else one for one in slots]
        with preparing_cursor(connection) as cursor:
            cursor.execute(sql, parameters)
            found = cursor.fetchall()
        compiler = copy.copy(template)
        compiler.connection, compiler.execute_sql = connection, lambda *_, **__: [found]
        # All that Django's row builders ask of a queryset, with our compiler in place of a new one.
        query = copy.copy(rows.query)
        query.get_compiler = lambda *_, **__: compiler
        return list(rows._iterable_class(SimpleNamespace(**vars(rows), db=rows.db, query=query)))

    def first(self, *arguments: Any) -> Row | None:
        return next(iter(self(*arguments)), None)

    def _compile(self, vendor: str, count: int) -> tuple[Any, ...]:
        rows = self._build(*map(Slot, range(count)))
        compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, slots = compiler.as_sql()
        if vendor == "postgresql":
            sql, slots = _with_constants(sql, slots, compiler.connection)
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda _: converters
        return rows, compiler, sql, slots


def _with_constants(sql: str, parameters: Sequence[Any], connection: Any) -> tuple[str, list[Slot]]:
    """Written into the statement, they let its one plan use statistics and partial indexes."""
    quote = connection.Database.sql.quote
    marks = ("%s" if isinstance(one, Slot) else quote(one).replace("%", "%%") for one in parameters)
    slots = [one for one in parameters if isinstance(one, Slot)]
    return sql.replace("%%", "%%%%") % tuple(marks), slots


def _stored(value: Any, connection: Any) -> Any:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value.pk if isinstance(value, Model) else value
