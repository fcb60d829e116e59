"""The XML inside a workbook, streamed.

openpyxl and calamine load every text of a workbook before they give the first row, which takes
neither a moment nor bounded memory once there are a million of them.
"""

import re
from array import array
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import IO
from weakref import finalize
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from curation.formats.decoding import BLOCK_BYTES
from curation.formats.limits import check_row_length

TEXTS_IN_MEMORY_BYTES = 2**24
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def elements(file: IO[bytes], *parents: str) -> Iterator[Element]:
    """The children of the elements with these names, each forgotten once it is given."""
    builder = TreeBuilder()
    document = builder.start("document", {})  # lets us look into the tree while it grows
    parser = XMLParser(target=builder)
    count = unfinished_bytes = 0
    while True:
        block = file.read(BLOCK_BYTES)
        if block:
            parser.feed(block)
        else:
            parser.close()
        unfinished_bytes += len(block)
        for parent in [*document, *document.iterfind("*/*")]:
            if local_name(parent) in parents and (whole := parent[: -1 if block else None]):
                del parent[: len(whole)]
                count, unfinished_bytes = count + len(whole), 0
                yield from whole
        check_row_length(unfinished_bytes, count + 1)
        if not block:
            return


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(item: Element) -> str:
    """A cell's text, in one piece or in formatted runs, without any pronunciation guide."""
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return unescape(item[0].text or "")
    pieces = [*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")]
    return "".join(unescape(piece.text or "") for piece in pieces)


def unescape(text: str) -> str:
    """Characters that XML forbids are written as _x000D_."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


class SharedTexts:
    """The workbook's table of texts, read only as far as asked for, and kept on disk if large."""

    def __init__(self, items: Iterator[Element]) -> None:
        self._items = items
        self._store = SpooledTemporaryFile(TEXTS_IN_MEMORY_BYTES)  # noqa: SIM115
        self._ends = array("Q", [0])
        finalize(self, self._store.close)

    def __getitem__(self, index: int) -> str:
        if index < len(self._ends) - 1:
            start = self._store.seek(self._ends[index])
            return self._store.read(self._ends[index + 1] - start).decode(errors="surrogatepass")
        self._store.seek(self._ends[-1])
        for item in self._items:
            text = text_of(item)
            size = self._store.write(text.encode(errors="surrogatepass"))
            self._ends.append(self._ends[-1] + size)
            if index < len(self._ends) - 1:
                return text
        raise IndexError(f"no text number {index}")
