"""Bytes into text: a byte-order mark decides, else the named encoding, else UTF-8."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

import webencodings

from curation.formats.limits import check_row_length
from curation.formats.records import FileError

BLOCK_BYTES = 2**16


def decode(file: IO[bytes], encoding: str) -> Iterator[str]:
    """The file's text, a block at a time."""
    encoding = encoding or "utf-8"
    line = 1
    try:
        blocks = iter(lambda: file.read(BLOCK_BYTES), b"")
        texts, _ = webencodings.iter_decode(blocks, encoding, errors="strict")
        for text in texts:
            yield text
            line += text.count("\n")
    except LookupError:
        raise FileError(
            f'"{encoding}" is not a known encoding. Try utf-8, utf-16, cp1252 or latin1.'
        ) from None
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(error.encoding, "ignore").count("\n")
        raise FileError(
            f"line {line}: the text is not {encoding}. Save the file as UTF-8, or set the encoding "
            "(--encoding cp1252 for Excel on Western Windows)."
        ) from None


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """Lines with their ends. Unlike `str.splitlines`, U+2028 and U+0085 end nothing."""
    return chain.from_iterable(_whole_lines(texts))


def _whole_lines(texts: Iterable[str]) -> Iterator[list[str]]:
    count = 0
    unfinished: list[str] = []
    for text in texts:
        unfinished.append(text)
        if "\n" in text or "\r" in text:
            *lines, last = _lines_of(unfinished)  # the last may go on, if only with the \n of \r\n
            unfinished = [last]
            count += len(lines)
            yield lines
        check_row_length(sum(map(len, unfinished)), count + 1)
    yield _lines_of(unfinished)


def _lines_of(texts: list[str]) -> list[str]:
    return io.StringIO("".join(texts), newline="").readlines()
