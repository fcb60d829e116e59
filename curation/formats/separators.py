"""What separates the cells of a text file."""

import csv
from typing import NamedTuple

from curation.formats import names
from curation.formats.grid import Cells, find_header, usual_width, width
from curation.formats.records import FileError, ReadOptions

SPACE = " "
WHOLE_LINES = "\n"  # never inside a line, so it separates nothing
BY_NAME = {
    "tab": "\t",
    "\\t": "\t",
    "comma": ",",
    "semicolon": ";",
    "space": SPACE,
    "none": WHOLE_LINES,
}
BY_EXTENSION = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
# In order of trust: a file that has a tab or an arrow on every line is separated by it.
CANDIDATES = (("\t",), (" ||| ", "->", "=>", "→"), (",", ";", "|"), ("=", SPACE))


class Dialect(NamedTuple):
    separator: str
    width: int
    space_before: bool  # the separator is typed with spaces, which belong to no cell
    space_after: bool


def takes_quotes(separator: str) -> bool:
    return len(separator) == 1 and separator not in (SPACE, WHOLE_LINES, "→", "=", '"', "\r")


def split_line(line: str, separator: str) -> Cells:
    if separator == SPACE:
        return line.split()
    return line.rstrip("\r\n").split(separator)


def find_dialect(sample: list[str], extension: str, options: ReadOptions) -> Dialect:
    separator = BY_NAME.get(options.separator.lower(), options.separator)
    separator = separator or _find_separator(sample, extension, options)
    rows = _rows(sample, separator)
    header = find_header(rows, options) if options.header else None
    models = [cells for cells in (rows if header is None else [rows[header]]) if width(cells) > 1]
    before = [cell for cells in models for cell in cells[: width(cells) - 1] if cell]
    after = [cell for cells in models for cell in cells[1 : width(cells)]]
    return Dialect(
        separator,
        usual_width(models),
        space_before=bool(before) and all(cell.endswith(" ") for cell in before),
        space_after=bool(after) and all(cell.startswith(" ") for cell in after),
    )


def _rows(sample: list[str], separator: str) -> list[Cells]:
    """A forgiving first reading, in which a stray quote must not swallow the sample."""
    rows = [split_line(line, separator) for line in sample]
    if takes_quotes(separator):
        quoted = list(csv.reader(sample, delimiter=separator))
        if separator != "\t" or _full_share(quoted) >= _full_share(rows):
            rows = quoted
    return [cells for cells in rows if width(cells)]


def _full_share(rows: list[Cells]) -> float:
    """The share of rows that are split, and into the usual number of cells."""
    rows = [cells for cells in rows if width(cells)]
    usual = usual_width(rows)
    full = sum(1 < usual <= len(cells) and width(cells) <= usual for cells in rows)
    return full / len(rows) if rows else 0


def _find_separator(sample: list[str], extension: str, options: ReadOptions) -> str:
    readings = {separator: _rows(sample, separator) for tier in CANDIDATES for separator in tier}
    usual = BY_EXTENSION.get(extension, "")
    if options.header:
        for separator, rows in readings.items():
            position = find_header(rows, options)
            # A space needs the rows to agree, because "input text" is one name.
            agreed = separator != SPACE or _full_share(rows) > 0.5
            if agreed and position is not None and width(rows[position]) > 1:
                return separator
        if find_header(_rows(sample, WHOLE_LINES), options) == 0:
            return usual or WHOLE_LINES
    shares = {separator: _full_share(rows) for separator, rows in readings.items()}
    for tier in CANDIDATES[: -1 if usual else None]:
        best = max(shares[separator] for separator in tier)
        fitting = [separator for separator in tier if shares[separator] == best > 0.5]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            raise _unclear(f"Each of {names.listed(fitting)} could separate the columns", options)
    if usual or not any(shares.values()):
        return usual or WHOLE_LINES
    raise _unclear("It is unclear what separates the columns", options)


def _unclear(cause: str, options: ReadOptions) -> FileError:
    message = (
        f"{cause}. Set the separator (--separator ';', or tab, comma, space, "
        "or none for one input a line)"
    )
    if options.header:
        message += " and, if the first row is not a header, say so (--no-header)"
    return FileError(f"{message}.")
