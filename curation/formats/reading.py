"""Open a file or a folder as a stream of records."""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import IO

from curation.formats.archive import open_archive, unpacking
from curation.formats.columns import choose_columns
from curation.formats.decoding import decode, split_lines
from curation.formats.delimited import read_delimited
from curation.formats.folders import Folder, members_in, members_on_disk
from curation.formats.json_files import is_json, read_json
from curation.formats.layouts import flatten
from curation.formats.limits import check_file_size
from curation.formats.mapping import map_rows
from curation.formats.records import FileError, ReadOptions, Record, Refusal, Source
from curation.formats.table import Table, peek
from curation.formats.workbook import WORKBOOK, Workbook
lazy from curation.formats.parquet import ParquetReader

__all__ = ["Source", "open_folder", "open_source"]

ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
PARQUET_MARK = b"PAR1\x15"
UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as XLSX or CSV",
    b"\x1f\x8b": "packed with gzip. Unpack it first",
    b"%PDF-": "a PDF. Save its text as a text file",
}


def open_source(file: IO[bytes], name: str, options: ReadOptions) -> Source:
    return _open(file, name, file.seek(0, io.SEEK_END), options)


def open_folder(path: Path, options: ReadOptions) -> Source:
    return _folder_source(Folder(members_on_disk(path)), options)


def _open(file: IO[bytes], name: str, size: int, options: ReadOptions) -> Source:
    check_file_size(size)
    file.seek(0)
    mark = file.read(8)
    file.seek(0)
    extension = PurePath(name).suffix.lower()
    for start, description in UNREADABLE.items():
        if mark.startswith(start):
            raise FileError(f"The file is {description}.")
    if mark.startswith(PARQUET_MARK) or extension == ".parquet":
        parquet = ParquetReader(file)
        return _source(parquet.read(), options, lambda: parquet.fraction)
    if mark.startswith(ZIP_MARKS):
        with unpacking():
            source = _open_archive(file, extension, options)
        return replace(source, records=_unpacked(source.records))
    return _source(_text_table(file, extension, options), options, lambda: file.tell() / size)


def _source(table: Table, options: ReadOptions, fraction: Callable[[], float]) -> Source:
    table = flatten(table, options)
    options = choose_columns(table, options)
    return Source(table.format, table.columns, options, map_rows(table, options), fraction)


def _text_table(file: IO[bytes], extension: str, options: ReadOptions) -> Table:
    first, texts = peek(decode(file, options.encoding), 1)
    start = "".join(first)
    if is_json(start, extension):
        return read_json(start, texts, extension)
    return read_delimited(split_lines(texts), extension, options)


def _open_archive(file: IO[bytes], extension: str, options: ReadOptions) -> Source:
    archive = open_archive(file)
    if WORKBOOK in archive.namelist():
        workbook = Workbook(archive)
        options = replace(options, sheet=workbook.choose_sheet(options))
        return _source(workbook.read(options), options, lambda: workbook.fraction)
    if extension not in (".zip", ""):
        raise FileError(f"Files of the type {extension} cannot be read. Save it as XLSX or CSV.")
    return _folder_source(Folder(members_in(archive)), options)


def _folder_source(folder: Folder, options: ReadOptions) -> Source:
    if folder.holds_tables:
        return folder.tables(_open, options)
    return _source(folder.documents(options.encoding), options, folder.fraction)


def _unpacked(records: Iterator[Record | Refusal]) -> Iterator[Record | Refusal]:
    with unpacking():
        yield from records
