"""What separates the cells of a text file."""

import csv
import re
from itertools import accumulate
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
# In order of trust: a text file that has a tab or an arrow on every line is separated by it.
TEXT_CANDIDATES = (("\t",), (" ||| ", "->", "=>", "→"), (",", ";", "|"), ("=", SPACE))
TABLE_CANDIDATES = (("\t",), (",", ";", "|"))
CONVINCING_SHARE = 0.9
SAMPLE_LENGTH = 2**18


class Dialect(NamedTuple):
    separator: str
    width: int
    space_before: bool  # the separator is typed with spaces, which belong to no cell
    space_after: bool

    def split(self, line: str) -> Cells:
        cells = _split(line, self.separator)
        if self.space_after:
            cells[1:] = [cell.lstrip(" ") for cell in cells[1:]]
        return trim_ends(cells) if self.space_before else cells


def trim_ends(cells: Cells) -> Cells:
    """The cells without the spaces that were typed before each separator."""
    return [cell.rstrip(" ") for cell in cells[:-1]] + cells[-1:]


def takes_quotes(separator: str) -> bool:
    return len(separator) == 1 and separator not in (SPACE, WHOLE_LINES, "→", "=", '"', "\r")


def _split(line: str, separator: str) -> Cells:
    if separator == SPACE:
        return re.findall(r"[^ \r\n]+", line)
    return line.rstrip("\r\n").split(separator)


def find_dialect(sample: list[str], extension: str, options: ReadOptions) -> Dialect:
    starts = accumulate(map(len, sample), initial=0)
    sample = [line for line, start in zip(sample, starts, strict=False) if start < SAMPLE_LENGTH]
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
    rows = [_split(line, separator) for line in sample]
    if takes_quotes(separator):
        quoted = list(csv.reader((line[:SAMPLE_LENGTH] for line in sample), delimiter=separator))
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
    readings = {
        separator: _rows(sample, separator) for tier in TEXT_CANDIDATES for separator in tier
    }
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
    for tier in TABLE_CANDIDATES if usual else TEXT_CANDIDATES:
        best = max(shares[separator] for separator in tier)
        fitting = [separator for separator in tier if shares[separator] == best >= CONVINCING_SHARE]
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
