"""CSV, TSV and plain text pairs."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from curation.formats.grid import Line, read_grid
from curation.formats.limits import MAX_ROW_LENGTH
from curation.formats.records import FileError, ReadOptions
from curation.formats.separators import Dialect, find_dialect, takes_quotes, trim_ends
from curation.formats.tab_quotes import EVIDENCE_LINES, quotes_wrap_cells
from curation.formats.table import Table, peek

FORMAT_NAMES = {",": "CSV", ";": "CSV", "\t": "TSV"}
FENCE = "```"

csv.field_size_limit(MAX_ROW_LENGTH)  # a setting of the whole process, 131,072 unless raised


def read_delimited(lines: Iterator[str], extension: str, options: ReadOptions) -> Table:
    if options.quotes not in ("", "keep", "csv"):
        raise FileError(f'Quotes are read as "keep" or "csv", not "{options.quotes}".')
    sample, lines = peek(_without_wrapping(lines))
    dialect = find_dialect(sample, extension, options)
    if options.quotes == "keep" or not takes_quotes(dialect.separator):
        rows = _split_rows(lines, dialect)
    elif options.quotes == "csv" or dialect.separator != "\t":
        rows = _quoted_rows(lines, dialect)
    else:
        rows = _tab_rows(lines, dialect)
    return read_grid(FORMAT_NAMES.get(dialect.separator, "Plain text"), rows, options)


def _without_wrapping(lines: Iterator[str]) -> Iterator[str]:
    """Blank out Excel's "sep=;" hint, or the code fence of a table copied from Markdown."""
    first = next(lines, "")
    if first.startswith(FENCE) and re.fullmatch(r"`+\w*\s*", first):
        return chain([""], ("" if line.rstrip() == FENCE else line for line in lines))
    return chain(["" if re.fullmatch(r"sep=.\s*", first) else first], lines)


def _split_rows(lines: Iterator[str], dialect: Dialect, first: int = 1) -> Iterator[Line]:
    for number, line in enumerate(lines, first):
        yield number, dialect.split(line)


def _quoted_rows(lines: Iterator[str], dialect: Dialect, first: int = 1) -> Iterator[Line]:
    reader = csv.reader(
        lines, delimiter=dialect.separator, skipinitialspace=dialect.space_after, strict=True
    )
    number = first
    try:
        for cells in reader:
            yield number, trim_ends(cells) if dialect.space_before else cells
            number = first + reader.line_num
    except csv.Error:
        raise FileError(
            f"line {number}: a quote opens a cell and does not close it at the cell's end. "
            'Write a quote inside quotes twice (""), or keep quotes as text (--quotes keep).'
        ) from None


def _tab_rows(lines: Iterator[str], dialect: Dialect) -> Iterator[Line]:
    """Spreadsheets quote cells between tabs and corpora do not. The first quotes tell which."""
    for number, line in enumerate(lines, 1):
        if '"' in line:
            evidence, rest = peek(chain([line], lines), EVIDENCE_LINES)
            read = (
                _quoted_rows if quotes_wrap_cells(evidence, dialect.width, number) else _split_rows
            )
            yield from read(rest, dialect, number)
            return
        yield number, dialect.split(line)
