"""JSON Lines, and JSON documents of any size, read one row at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from curation.formats import names
from curation.formats.decoding import split_lines
from curation.formats.limits import check_row_length
from curation.formats.records import FileError, Refusal
from curation.formats.table import Row, RowError, Table, fields_of, names_in, peek
from curation.formats.values import EXACT_JSON, TOO_DEEP, describe_broken, parse_json

LINES_EXTENSIONS = (".jsonl", ".ndjson")
ROW_KEYS = ("data", "rows", "records", "items", "examples", "pairs", *names.SPLITS)
_WRAPPED_ROWS = re.compile(rf'\s*\{{[^\[]*"(?:{"|".join(ROW_KEYS)})"\s*:\s*\[\s*\{{', re.I)
_DOCUMENT = re.compile(r"\s*(\[|\{\s*\n)")
_NOT_SPACE = re.compile(r"\S")
_NOT_AN_OBJECT = 'the row is not a JSON object such as {"input": "4", "output": "IV"}'


def is_json(start: str, extension: str) -> bool:
    return extension in (".json", *LINES_EXTENSIONS) or bool(re.match(r'[\s\[]*\{\s*"', start))


def read_json(start: str, texts: Iterator[str], extension: str) -> Table:
    """`texts` is the whole file, and `start` a copy of its beginning."""
    if extension != ".json" and not _DOCUMENT.match(start):
        format, rows = "JSON Lines", _line_rows(split_lines(texts))
    else:
        wrapped = extension not in LINES_EXTENSIONS and _WRAPPED_ROWS.match(start)
        cursor = _Cursor(texts)
        format, rows = "JSON", _numbered(_wrapped(cursor) if wrapped else _top_level(cursor))
    sample, rows = peek(rows)
    if not sample:
        raise FileError("The file is empty.")
    if not fields_of(sample):
        raise FileError("line {}: {}.".format(*sample[0]))
    return Table(format, names_in(fields_of(sample)), rows)


def _line_rows(lines: Iterator[str]) -> Iterator[Row | Refusal]:
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            value = parse_json(line.removeprefix("\ufeff"))  # files that were joined repeat it
        except RowError as error:
            yield Refusal(number, str(error))
        else:
            yield (number, value) if isinstance(value, dict) else Refusal(number, _NOT_AN_OBJECT)


class _Cursor:
    """A position in a JSON text, of which only the part nearby is in memory."""

    def __init__(self, texts: Iterator[str]) -> None:
        self._texts = texts
        self._text = ""
        self._at = 0
        self.line = 1

    def next_symbol(self) -> str:
        """Move to the next character that is not white space, and give it; "" at the end."""
        if symbol := self._text[self._at : self._at + 1].strip():
            return symbol
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._move(len(self._text))
            if not self._read_on():
                return ""
        self._move(found.start())
        return found[0]

    def skip(self, symbol: str) -> bool:
        there = self.next_symbol() == symbol
        self._at += there
        return there

    def expect(self, symbol: str) -> None:
        if not self.skip(symbol):
            raise FileError(f'line {self.line}: the JSON is broken or cut off (no "{symbol}").')

    def value(self) -> tuple[int, Any]:
        """The next value, with the line on which it begins."""
        self.next_symbol()
        while True:
            try:
                value, end = EXACT_JSON.raw_decode(self._text, self._at)
            except RecursionError:
                raise FileError(f"line {self.line}: the JSON {TOO_DEEP}.") from None
            except json.JSONDecodeError as error:
                at_end = error.msg.startswith("Unterminated") or self._is_near_end(error.pos)
                if not (at_end and self._read_on()):
                    line = self.line + error.doc.count("\n", self._at, error.pos)
                    raise FileError(f"line {line}: {describe_broken(error)}.") from None
            else:
                if not (self._is_near_end(end) and self._read_on()):  # a number may go on
                    line = self.line
                    self._move(end)
                    return line, value

    def _is_near_end(self, position: int) -> bool:
        return len(self._text) - position < len(r"\ud83d\ude00")

    def _move(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_on(self) -> bool:
        """At least double what is unread, so that a long value is parsed only a few times."""
        unread = self._text[self._at :]
        check_row_length(len(unread), self.line)
        more = ""
        while len(more) <= len(unread) and (text := next(self._texts, "")):
            more += text
        if more:
            self._text, self._at = unread + more, 0
        return bool(more)


def _top_level(cursor: _Cursor) -> Iterator[tuple[int, Any]]:
    while symbol := cursor.next_symbol():
        yield from _items(cursor) if symbol == "[" else [cursor.value()]


def _items(cursor: _Cursor) -> Iterator[tuple[int, Any]]:
    cursor.expect("[")
    while cursor.next_symbol() != "]":
        yield cursor.value()
        if not cursor.skip(","):
            break
    cursor.expect("]")


def _wrapped(cursor: _Cursor) -> Iterator[tuple[int, Any]]:
    """The rows of {"data": [...]} or of {"train": [...], "test": [...]}."""
    cursor.expect("{")
    while cursor.next_symbol() != "}":
        key = str(cursor.value()[1]).lower()
        cursor.expect(":")
        if key in ROW_KEYS and cursor.next_symbol() == "[":
            for line, value in _items(cursor):
                if key in names.SPLITS and isinstance(value, dict):
                    value.setdefault("split", key)
                yield line, value
        else:
            _skip_member(cursor, key)
        if not cursor.skip(","):
            break
    cursor.expect("}")
    if cursor.next_symbol():
        raise FileError(f"line {cursor.line}: more follows the JSON. Name JSON Lines *.jsonl.")


def _skip_member(cursor: _Cursor, key: str) -> None:
    line, value = cursor.value()
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        raise FileError(
            f'line {line}: "{key}" may hold rows too. Remove it, or name it train, validation or '
            "test."
        )


def _numbered(values: Iterator[tuple[int, Any]]) -> Iterator[Row | Refusal]:
    for position, (line, value) in enumerate(values, 1):
        number = max(line, position)  # where all rows share one line, their position says more
        yield (number, value) if isinstance(value, dict) else Refusal(number, _NOT_AN_OBJECT)
