"""The export formats that are text."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring as quoted

from curation.formats.formula_guard import guard
from curation.formats.records import ExportRow

BLOCK_CHARACTERS = 2**16
# Valid inside JSON, but many programs that read JSON Lines would end the line there.
_LINE_BREAKS = {"\u0085": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}


def write_jsonl(rows: Iterable[ExportRow]) -> Iterator[bytes]:
    return _json_blocks(
        f'{{"input":{quoted(text)},"output":{"null" if output is None else quoted(output)},'
        f'"split":{quoted(split)},"alternatives":{alternatives or "[]"},'
        f'"metadata":{metadata or "{}"},"contributor":{quoted(contributor)}}}\n'
        for text, output, alternatives, split, metadata, contributor in rows
    )


def write_chat(rows: Iterable[ExportRow]) -> Iterator[bytes]:
    return _json_blocks(
        f'{{"messages":[{{"role":"user","content":{quoted(row.input)}}},'
        f'{{"role":"assistant","content":{quoted(row.output)}}}]}}\n'
        for row in rows
        if row.output is not None
    )


def write_alpaca(rows: Iterable[ExportRow]) -> Iterator[bytes]:
    def pieces() -> Iterator[str]:
        yield "["
        comma = ""
        for row in rows:
            if row.output is not None:
                text, output = quoted(row.input), quoted(row.output)
                yield f'{comma}\n{{"instruction":{text},"input":"","output":{output}}}'
                comma = ","
        yield "\n]\n"

    return _json_blocks(pieces())


def write_csv(rows: Iterable[ExportRow]) -> Iterator[bytes]:
    block = io.StringIO()
    block.write(codecs.BOM_UTF8.decode())  # without it, Excel assumes a legacy encoding
    write_row = csv.writer(block).writerow
    length = write_row(ExportRow._fields)
    for text, output, alternatives, split, metadata, contributor in rows:
        length += write_row(
            (guard(text), guard(output or ""), alternatives, split, metadata, guard(contributor))
        )
        if length >= BLOCK_CHARACTERS:
            yield block.getvalue().encode()
            length = block.truncate(block.seek(0))
    yield block.getvalue().encode()


def _json_blocks(pieces: Iterable[str]) -> Iterator[bytes]:
    block: list[str] = []
    length = 0
    for piece in pieces:
        block.append(piece)
        length += len(piece)
        if length >= BLOCK_CHARACTERS:
            yield _encoded(block)
            block, length = [], 0
    yield _encoded(block)


def _encoded(pieces: list[str]) -> bytes:
    text = "".join(pieces)
    for character, escape in _LINE_BREAKS.items():
        text = text.replace(character, escape)
    return text.encode()
