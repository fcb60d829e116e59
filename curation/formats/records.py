"""What readers give, what writers take, and how either fails."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

NO_COLUMN = "-"


class Record(NamedTuple):
    line: int
    input: str
    outputs: tuple[str, ...]  # the output, then further accepted answers; empty without one
    split: str  # "", "train", "validation" or "test"
    metadata: str  # "" or the compact JSON text of an object
    group: str


class Refusal(NamedTuple):
    """One bad row, after which reading goes on."""

    line: int
    reason: str


class FileError(Exception):
    """The file as a whole cannot be read or written."""


class UnclearColumns(FileError):
    """The file is readable, but a person has to say which column is which."""

    def __init__(self, message: str, columns: list[str]) -> None:
        super().__init__(message)
        self.columns = columns


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. What is left empty is worked out from the file."""

    encoding: str = ""
    header: bool = True
    separator: str = ""  # the text itself, or tab, comma, semicolon, space or none
    quotes: str = ""  # "keep": quote marks are text; "csv": they wrap cells
    input_column: str = ""
    output_column: str = ""
    split_column: str = ""
    group_column: str = ""
    sheet: str = ""


@dataclass(frozen=True)
class Source:
    format: str  # for people
    columns: list[str]
    options: ReadOptions  # with the columns that were chosen; they read the file the same way again
    records: Iterator[Record | Refusal]  # may still raise FileError
    fraction: Callable[[], float]  # how far `records` has read, from 0 to 1


class ExportRow(NamedTuple):
    input: str
    output: str | None
    alternatives: str  # "" or the JSON text of a list
    split: str
    metadata: str  # "" or the JSON text of an object
    contributor: str
