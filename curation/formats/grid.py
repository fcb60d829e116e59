"""Rows of cells, from a text file or a sheet: find the header and name the cells by it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from curation.formats import names
from curation.formats.records import FileError, ReadOptions, Refusal
from curation.formats.table import Row, Table, peek

MOST_TITLE_ROWS = 12

Cells = list[Any]  # texts; in a sheet, also values that are Unusable
Line = tuple[int, Cells]


def read_grid(format: str, lines: Iterator[Line], options: ReadOptions) -> Table:
    sample, lines = peek(line for line in lines if _holds_something(line[1]))
    if not sample:
        raise FileError("The file is empty.")
    rows = [cells for _, cells in sample]
    if not options.header:
        return _without_header(format, rows, lines)
    position = find_header(rows, options)
    if position is None:
        usual = usual_width(rows)
        position = next(index for index, cells in enumerate(rows) if width(cells) >= usual)
    header = rows[position]
    columns = _column_names(header)
    strays = [
        Refusal(line, f"the row stands above the header (line {sample[position][0]}); move it")
        for line, cells in sample[:position]
        if sample[position][0] == sample[position - 1][0] + 1 and not _is_title(cells, header)
    ]
    ruled = any(map(_is_rule, rows[position + 1 : position + 2]))
    body = _named(islice(lines, position + 1 + ruled, None), columns, header)
    return Table(format, columns, chain(strays, body), has_header_row=True)


def find_header(rows: Sequence[Cells], options: ReadOptions) -> int | None:
    """The position of the row that names the input column, under any title."""
    inputs = names.INPUTS | ({names.plain(options.input_column)} - {""})
    for position, cells in enumerate(rows[: MOST_TITLE_ROWS + 1]):
        texts = [cell for cell in cells if isinstance(cell, str) and 0 < len(cell) < 200]
        if not names.called(texts, inputs):
            continue
        # "text" may be a word in a list of words, and "Questions" a title.
        under_titles = all(_is_title(above, cells) for above in rows[:position])
        if names.called(texts, names.OUTPUTS) or (
            under_titles and (width(cells) > 1 or usual_width(rows) == 1)
        ):
            return position
    return None


def width(cells: Cells) -> int:
    """The number of cells up to the last one that holds something."""
    count = len(cells)
    while count and _is_blank(cells[count - 1]):
        count -= 1
    return count


def usual_width(rows: Iterable[Cells]) -> int:
    """The commonest width, leaving aside titles and inputs that have no output."""
    widths = Counter(count for count in map(width, rows) if count > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _is_blank(cell: object) -> bool:
    return isinstance(cell, str) and not cell.strip()


def _holds_something(cells: Cells) -> bool:
    try:
        return bool("".join(cells).strip())
    except TypeError:  # a value that is not text
        return True


def _is_rule(cells: Cells) -> bool:
    """The line of dashes under a Markdown table's header."""
    return all(re.fullmatch(r"\s*(:?-{3,}:?\s*)?", str(cell)) for cell in cells)


def _is_title(cells: Cells, header: Cells) -> bool:
    filled = sum(not _is_blank(cell) for cell in cells)
    return filled < max(width(header), 1) or str(cells[0]).startswith("#")


def _column_names(header: Cells) -> list[str]:
    columns: dict[str, None] = {}
    for position, cell in enumerate(header[: width(header)], 1):
        name = (cell.strip() if isinstance(cell, str) else "") or names.numbered(position)
        while name in columns:
            name = f"{name} ({position})"
        columns[name] = None
    return list(columns)


def _without_header(format: str, sample: list[Cells], lines: Iterator[Line]) -> Table:
    columns = [names.numbered(position + 1) for position in range(usual_width(sample))]
    ends_with_split = len(columns) == 3 and all(
        names.plain(str(cells[2])) in names.SPLITS for cells in sample if width(cells) > 2
    )
    roles = columns if len(columns) <= 2 or ends_with_split else []
    input_, output, split = [*roles, "", "", ""][:3]
    return Table(format, columns, _named(lines, columns, None), input_, output, split)


def _named(
    lines: Iterable[Line], columns: list[str], header: Cells | None
) -> Iterator[Row | Refusal]:
    for line, cells in lines:
        if len(cells) > len(columns) and width(cells) > len(columns):
            yield Refusal(
                line,
                f"the row has {width(cells)} cells but the table has {len(columns)} columns; "
                "put quotes around a text that holds the separator, or name the extra column",
            )
        elif cells != header:  # files that were joined repeat it
            fields = dict(zip(columns, cells, strict=False))
            if "" in cells:
                fields = {column: cell for column, cell in fields.items() if cell != ""}
            yield line, fields
