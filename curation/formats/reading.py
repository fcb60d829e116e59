"""Open a file or a folder as a stream of records."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO

from curation.formats.columns import choose_columns
from curation.formats.decoding import decode, split_lines
from curation.formats.delimited import read_delimited
from curation.formats.json_files import is_json, read_json
from curation.formats.layouts import flatten
from curation.formats.limits import check_file_size
from curation.formats.mapping import map_rows
from curation.formats.records import ReadOptions, Record, Refusal
from curation.formats.table import peek


@dataclass(frozen=True)
class Source:
    format: str
    columns: list[str]
    options: ReadOptions
    records: Iterator[Record | Refusal]
    fraction: Callable[[], float]


def open_source(file: IO[bytes], name: str, options: ReadOptions) -> Source:
    size = file.seek(0, io.SEEK_END)
    check_file_size(size)
    file.seek(0)
    extension = PurePath(name).suffix.lower()
    first, texts = peek(decode(file, options.encoding), 1)
    start = "".join(first)
    if is_json(start, extension):
        table = read_json(start, texts, extension)
    else:
        table = read_delimited(split_lines(texts), extension, options)
    table = flatten(table, options)
    options = choose_columns(table, options)
    records = map_rows(table, options)
    return Source(table.format, table.columns, options, records, lambda: file.tell() / size)
