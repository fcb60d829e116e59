from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from operator import itemgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import FETCH_ONE, Expression, Field, Model, QuerySet
from django.db.models.query import (
    FlatValuesListIterable,
    ModelIterable,
    ValuesListIterable,
    get_related_populators,
)

from fastorm.statements import run


class Slot(Expression):
    """Stands for an argument while the query is compiled."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class prepared[Row]:
    """Decorates a function that builds a queryset. It is compiled once, and calls return its rows.

    The function sees stand-ins for its arguments, so it may only put them into filters. Rows are
    model instances, or what `values_list` gives.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._compiled = cache(self._compile)

    def __call__(self, *arguments: Any) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        sql, slots, converters, make = self._compiled(connection.vendor, len(arguments))
        values = [_stored(argument, connection) for argument in arguments]
        parameters = [values[one.position] if isinstance(one, Slot) else one for one in slots]
        rows = list(map(list, run(connection, sql, parameters)))
        for row in rows:
            for position, convert, column in converters:
                row[position] = convert(row[position], column, connection)
        return list(map(make, rows))

    def first(self, *arguments: Any) -> Row | None:
        return next(iter(self(*arguments)), None)

    def _compile(self, vendor: str, count: int) -> tuple[Any, ...]:
        rows = self._build(*map(Slot, range(count)))
        compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, slots = compiler.as_sql()
        if vendor == "postgresql":
            sql, slots = _with_constants(sql, slots, compiler.connection)
        found = compiler.get_converters([column for column, *_ in compiler.select])
        converters = [(at, one, column) for at, (some, column) in found.items() for one in some]
        if rows._iterable_class is ModelIterable:
            return sql, slots, converters, _instance_maker(compiler)
        makers: dict[Any, Any] = {ValuesListIterable: tuple, FlatValuesListIterable: itemgetter(0)}
        return sql, slots, converters, makers[rows._iterable_class]


def _instance_maker(compiler: Any) -> Callable[[Sequence[Any]], Model]:
    """Django's `ModelIterable`, with all that is the same for each call worked out beforehand."""
    info, select = compiler.klass_info, compiler.select
    own = slice(info["select_fields"][0], info["select_fields"][-1] + 1)
    names = [column.target.attname for column, *_ in select[own]]
    relatives = get_related_populators(info, select, DEFAULT_DB_ALIAS, FETCH_ONE)

    def make(row: Sequence[Any]) -> Model:
        instance: Model = info["model"].from_db(DEFAULT_DB_ALIAS, names, row[own])
        for relative in relatives:
            relative.populate(row, instance)
        for name, position in compiler.annotation_col_map.items():
            setattr(instance, name, row[position])
        return instance

    return make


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
