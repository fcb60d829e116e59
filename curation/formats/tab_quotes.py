"""Whether the quotes in a TSV file wrap cells, as spreadsheets write it, or are text."""

import re

from curation.formats.records import FileError

EVIDENCE_LINES = 1_000
_QUOTED = r'"(?:[^"]|"")*+"'
_CELL = rf'(?:{_QUOTED}|[^"\t\r\n]*+)'


def quotes_wrap_cells(lines: list[str], width: int, number: int) -> bool:
    """`lines` begin with the file's first quote, on line `number`. A row has `width` cells."""
    text = "".join(lines)
    fits_as_text = all(
        line.rstrip().count("\t") <= width - 1 <= line.count("\t")
        for line in lines
        if line.startswith('"') or '\t"' in line
    )
    if _fits_as_wrapping(text, width, is_whole=len(lines) < EVIDENCE_LINES):
        wrapped = [cell[1:-1] for cell in re.findall(_QUOTED, text)]
        all_quoted = number == 1 and re.fullmatch(rf"{_QUOTED}(?:\t{_QUOTED})*\s*", lines[0])
        if not fits_as_text or all_quoted or any('"' in cell for cell in wrapped):
            return True
        if not any(re.search(r"[,\t\r\n]", cell) for cell in wrapped):
            return False  # a spreadsheet would have had no reason to quote these
    elif fits_as_text:
        return False
    raise FileError(
        f"line {number}: the quotes from here on may be part of the text, or only wrap cells. "
        "Say whether to keep them (--quotes keep) or to read them as in CSV (--quotes csv)."
    )


def _fits_as_wrapping(text: str, width: int, *, is_whole: bool) -> bool:
    full_row = rf"{_CELL}(?:\t{_CELL}){{{width - 1},}}"
    rest = re.sub(rf'\A(?:(?:[^"\r\n]*+|{full_row})(?:[\r\n]+|\Z))*+', "", text)
    if is_whole or rest == text:
        return not rest
    # The evidence may end in the middle of a cell of several lines.
    return not rest or bool(re.fullmatch(rf'(?:{_CELL}\t)*"(?:[^"]|"")*+', rest))
