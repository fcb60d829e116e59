"""A folder, on disk or in an archive: either documents, each one input, or files of rows."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO
from zipfile import ZipFile

from curation.formats import names
from curation.formats.archive import open_member
from curation.formats.decoding import decode
from curation.formats.limits import text_problem
from curation.formats.records import NO_COLUMN, FileError, ReadOptions, Record, Refusal, Source
from curation.formats.table import Row, Table

DOCUMENTS = (".txt", ".text", ".md", ".markdown", ".rst", ".tex", "")
TABLES = (".parquet", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx")
_CLUTTER = re.compile(
    r"(^|/)(\.|__MACOSX/|~\$)|(^|/)(thumbs\.db|desktop\.ini)$|\.(png|jpe?g|gif|svg|webp)$", re.I
)

OpenSource = Callable[[IO[bytes], str, int, ReadOptions], Source]


@dataclass(frozen=True)
class Member:
    path: PurePath
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @property
    def is_table(self) -> bool:
        return self.path.suffix.lower() in TABLES


def members_on_disk(folder: Path) -> list[Member]:
    return [
        Member(path.relative_to(folder), path.stat().st_size, partial(io.FileIO, path))
        for path in folder.rglob("*")
        if path.is_file()
    ]


def members_in(archive: ZipFile) -> list[Member]:
    return [
        Member(
            PurePosixPath(entry.filename.replace("\\", "/")),
            entry.file_size,
            partial(open_member, archive, entry),
        )
        for entry in archive.infolist()
        if not entry.is_dir()
    ]


class Folder:
    def __init__(self, members: list[Member]) -> None:
        members = [member for member in members if not _CLUTTER.search(member.path.as_posix())]
        self.holds_tables = any(member.is_table for member in members)
        if self.holds_tables:
            about = ("readme", "license", "licence")
            members = [member for member in members if member.path.stem.lower() not in about]
        if not members:
            raise FileError("The folder holds no text, Markdown or table files.")
        self._members = sorted(members, key=lambda member: member.path)
        self._done = 0
        self._current: Source | None = None

    def fraction(self) -> float:
        return (self._done + (self._current.fraction() if self._current else 0)) / len(
            self._members
        )

    def documents(self, encoding: str) -> Table:
        return Table("Text files", ["text", "file"], self._documents(encoding), "text")

    def tables(self, open_source: OpenSource, options: ReadOptions) -> Source:
        """All files as one source, which the first describes."""
        if others := [str(member.path) for member in self._members if not member.is_table]:
            table = next(member.path for member in self._members if member.is_table)
            raise FileError(
                f'The folder holds both tables ("{table}") and other files '
                f"({names.listed(others, 3)}). Import them separately."
            )
        with _opened(self._members[0], open_source, options) as first:
            records = self._records(open_source, options)
            return Source(first.format, first.columns, first.options, records, self.fraction)

    def _documents(self, encoding: str) -> Iterator[Row | Refusal]:
        for member in self._members:
            self._done += 1
            try:
                text = _read_document(member, encoding)
            except FileError as error:
                yield Refusal(self._done, f"{member.path}: {str(error).removesuffix('.')}")
            else:
                if text.strip():
                    yield self._done, {"text": text, "file": member.path.as_posix()}

    def _records(self, open_source: OpenSource, options: ReadOptions) -> Iterator[Record | Refusal]:
        by_name = len(self._members) > 1 and options.split_column != NO_COLUMN
        for member in self._members:
            split = _split_in_name(member.path) if by_name else ""
            with _opened(member, open_source, options) as self._current:
                yield from _attributed(self._current.records, member.path, split)
            self._done, self._current = self._done + 1, None


@contextmanager
def _opened(member: Member, open_source: OpenSource, options: ReadOptions) -> Iterator[Source]:
    try:
        with member.open() as file:
            yield open_source(file, member.path.name, member.size, options)
    except FileError as error:
        error.args = (f"{member.path}: {error}",)
        raise


def _read_document(member: Member, encoding: str) -> str:
    if member.path.suffix.lower() not in DOCUMENTS:
        raise FileError("this is not a text or Markdown file; convert or remove it")
    text = ""
    with member.open() as file:
        for block in decode(file, encoding):
            text += block
            if problem := text_problem(text):
                raise FileError(f"the text {problem}")
    return text


def _split_in_name(path: PurePath) -> str:
    """The split of a file such as dev.tsv, test-00000-of-00001.parquet or test/0000.parquet."""
    in_file = re.findall(r"[a-z]+", path.stem.lower())
    folders = [folder.lower().removeprefix("split=") for folder in path.parent.parts]
    words = in_file if names.SPLITS.keys() & in_file else folders
    named = {names.SPLITS[word] for word in words if word in names.SPLITS}
    return named.pop() if len(named) == 1 else ""


def _attributed(
    records: Iterator[Record | Refusal], path: PurePath, split: str
) -> Iterator[Record | Refusal]:
    for record in records:
        if isinstance(record, Refusal):
            yield Refusal(record.line, f"{path}: {record.reason}")
        else:
            yield record._replace(split=split) if split and not record.split else record
