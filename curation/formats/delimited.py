"""CSV, TSV and plain text pairs."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from curation.formats.grid import Line, read_grid
from curation.formats.limits import MAX_ROW_LENGTH
from curation.formats.records import FileError, ReadOptions
from curation.formats.separators import Dialect, find_dialect, split_line, takes_quotes
from curation.formats.table import Table, peek

FORMAT_NAMES = {",": "CSV", ";": "CSV", "\t": "TSV"}
QUOTE_EVIDENCE_LINES = 1_000
_QUOTED = r'"(?:[^"]|"")*+"'
_TAB_CELL = rf'(?:{_QUOTED}|[^"\t\r\n]*+)'

csv.field_size_limit(MAX_ROW_LENGTH)  # a setting of the whole process, 131,072 unless raised


def read_delimited(lines: Iterator[str], extension: str, options: ReadOptions) -> Table:
    if options.quotes not in ("", "keep", "csv"):
        raise FileError(f'Quotes are read as "keep" or "csv", not "{options.quotes}".')
    sample, lines = peek(lines)
    if sample and re.fullmatch(r"sep=.\s*", sample[0]):  # a hint that Excel understands
        sample = sample[1:]
        lines = chain(["\n"], islice(lines, 1, None))
    dialect = find_dialect(sample, extension, options)
    if options.quotes == "keep" or not takes_quotes(dialect.separator):
        rows = _split_rows(lines, dialect)
    elif options.quotes == "csv" or dialect.separator != "\t":
        rows = _quoted_rows(lines, dialect)
    else:
        rows = _tab_rows(lines, dialect)
    if dialect.space_before or dialect.space_after:
        rows = _unpadded(rows, dialect)
    return read_grid(FORMAT_NAMES.get(dialect.separator, "Plain text"), rows, options)


def _split_rows(lines: Iterator[str], dialect: Dialect, first: int = 1) -> Iterator[Line]:
    for number, line in enumerate(lines, first):
        yield number, split_line(line, dialect.separator)


def _quoted_rows(lines: Iterator[str], dialect: Dialect, first: int = 1) -> Iterator[Line]:
    reader = csv.reader(
        lines, delimiter=dialect.separator, skipinitialspace=dialect.space_after, strict=True
    )
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error:
        raise FileError(
            f"line {number}: a quote opens a cell and does not close it at the cell's end. "
            'Write a quote inside quotes twice (""), or keep quotes as text (--quotes keep).'
        ) from None


def _unpadded(rows: Iterator[Line], dialect: Dialect) -> Iterator[Line]:
    for number, cells in rows:
        if dialect.space_before:
            cells[:-1] = [cell.rstrip(" ") for cell in cells[:-1]]
        if dialect.space_after and dialect.separator not in ",;|":  # else the csv module has
            cells[1:] = [cell.lstrip(" ") for cell in cells[1:]]
        yield number, cells


def _tab_rows(lines: Iterator[str], dialect: Dialect) -> Iterator[Line]:
    """Spreadsheets quote cells between tabs and corpora do not. The first quotes tell which."""
    for number, line in enumerate(lines, 1):
        if '"' in line:
            evidence, rest = peek(chain([line], lines), QUOTE_EVIDENCE_LINES)
            read = _quoted_rows if _wraps_cells(evidence, dialect.width, number) else _split_rows
            yield from read(rest, dialect, number)
            return
        yield number, split_line(line, "\t")


def _wraps_cells(lines: list[str], width: int, number: int) -> bool:
    if not all(line.count("\t") >= width - 1 for line in lines if '"' in line):
        return True  # only a cell that goes on over several lines explains a short one
    text = "".join(lines)
    full_row = rf"{_TAB_CELL}(?:\t{_TAB_CELL}){{{width - 1},}}"
    if not re.fullmatch(rf'(?:(?:[^"\r\n]*+|{full_row})(?:[\r\n]+|\Z))*+', text):
        return False  # no spreadsheet writes this
    wrapped = [cell[1:-1] for cell in re.findall(_QUOTED, text)]
    quotes_everything = re.fullmatch(rf"{_QUOTED}(?:\t{_QUOTED})+\s*", lines[0]) and number == 1
    if quotes_everything or any('"' in cell for cell in wrapped):
        return True
    if not any(re.search(r"[,\t\r\n]", cell) for cell in wrapped):
        return False  # a spreadsheet would have had no reason to quote
    raise FileError(
        f"line {number}: the quotes may be part of the text, or only wrap the cell. "
        "Say whether to keep them (--quotes keep) or to read them as in CSV (--quotes csv)."
    )
