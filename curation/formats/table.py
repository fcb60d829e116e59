"""The shape that every format is read into, before columns get their roles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from curation.formats.records import Refusal

SAMPLE_ROWS = 100

Fields = dict[str, Any]
Row = tuple[int, Fields]


class RowError(Exception):
    """The row at hand cannot be used. Whoever knows its line turns this into a Refusal."""


@dataclass(frozen=True)
class Table:
    format: str
    columns: list[str]
    rows: Iterator[Row | Refusal]
    input_column: str = ""  # set where the format itself says which column is which
    output_column: str = ""
    split_column: str = ""
    has_header_row: bool = False  # which may really be the first pair of a file without one


def peek[T](items: Iterator[T], count: int = SAMPLE_ROWS) -> tuple[list[T], Iterator[T]]:
    """The first items, and an iterator that still begins with them."""
    first = list(islice(items, count))
    return first, chain(first, items)


def fields_of(rows: Iterable[Row | Refusal]) -> list[Fields]:
    return [row[1] for row in rows if not isinstance(row, Refusal)]


def names_in(objects: Iterable[Iterable[str]]) -> list[str]:
    """Every key once, in order of appearance."""
    return list(dict.fromkeys(chain.from_iterable(objects)))
