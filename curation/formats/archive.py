"""ZIP archives, which workbooks are too, within the limit on unpacked size."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from curation.formats.limits import check_unpacked_size
from curation.formats.records import FileError

ENCRYPTED = 0x1
READ_OUT_OF_ORDER = (".parquet", ".xlsx")


def open_archive(file: IO[bytes]) -> ZipFile:
    with unpacking():
        archive = ZipFile(file)
        if any(member.header_offset < 0 for member in archive.infolist()):
            raise BadZipFile("bytes are missing")
    # The stated sizes can be trusted: zipfile unpacks no more of a member than it states.
    check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    if any(member.flag_bits & ENCRYPTED for member in archive.infolist()):
        raise FileError("The archive has a password. Pack it again without one.")
    return archive


@contextmanager
def open_member(archive: ZipFile, entry: ZipInfo) -> Iterator[IO[bytes]]:
    with archive.open(entry) as member:
        if not entry.filename.lower().endswith(READ_OUT_OF_ORDER):
            yield member
            return
        with TemporaryFile() as copy:  # each step back in a member would unpack it from the start
            shutil.copyfileobj(member, copy)
            yield copy


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise FileError(f"The file cannot be unpacked ({error}). Save it again.") from None
