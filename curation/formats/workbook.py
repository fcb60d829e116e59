"""Excel workbooks (XLSX): which sheet to read, and the text of its cells."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from string import digits
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZipFile

from curation.formats import names
from curation.formats.grid import Cells, Line, find_header, read_grid, width
from curation.formats.records import FileError, ReadOptions
from curation.formats.sheet_numbers import GENERAL, builtin_format, read_number
from curation.formats.sheet_xml import SharedTexts, elements, local_name, text_of, unescape
from curation.formats.table import Table, peek
from curation.formats.values import Unusable

WORKBOOK = "xl/workbook.xml"
_REFERENCE = re.compile(r"[A-Z]{1,3}")


class Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        with _reading():
            links = {
                link.attrib["Id"]: link
                for link in self._part("xl/_rels/workbook.xml.rels", "Relationships")
            }
            paths = {link.attrib["Type"].rpartition("/")[2]: _path(link) for link in links.values()}
            settings = list(self._part(WORKBOOK, "workbook"))
            self._epoch_1904 = any(part.get("date1904") in ("1", "true") for part in settings)
            sheets = [sheet for part in settings for sheet in part.iterfind("{*}sheet")]
            self._sheets = {sheet.attrib["name"]: _path(links[_link(sheet)]) for sheet in sheets}
            self._visible = [
                sheet.attrib["name"]
                for sheet in sheets
                if "hidden" not in sheet.get("state", "").lower()
            ]
            self._texts = SharedTexts(self._part(paths.get("sharedStrings"), "sst"))
            styles = list(self._part(paths.get("styles"), "numFmts", "cellXfs"))
            self._codes = {
                int(style.attrib["numFmtId"]): style.attrib["formatCode"]
                for style in styles
                if local_name(style) == "numFmt"
            }
            self._formats = [
                int(style.get("numFmtId", GENERAL)) for style in styles if local_name(style) == "xf"
            ] or [GENERAL]
        self.fraction = 0.0

    def choose_sheet(self, options: ReadOptions) -> str:
        if options.sheet:
            wanted = options.sheet.strip().casefold()
            likely = [name for name in self._sheets if name.strip().casefold() == wanted]
            cause = f'There is no sheet "{options.sheet}" among {names.listed([*self._sheets])}'
        else:
            samples = {name: self._sample(name) for name in self._visible}
            filled = [name for name, rows in samples.items() if rows]
            if not filled:
                raise FileError("The workbook is empty.")
            # A sheet of notes is one column without a header. Any other may hold pairs.
            likely = [
                name
                for name in filled
                if find_header(samples[name], options) is not None
                or any(width(cells) > 1 for cells in samples[name])
            ] or filled
            cause = f"Each of the sheets {names.listed(likely)} may hold pairs"
        if len(likely) != 1:
            raise FileError(f"{cause}. Choose the sheet (--sheet NAME).")
        return likely[0]

    def read(self, options: ReadOptions) -> Table:
        return read_grid("Excel workbook", self._lines(options.sheet, "mergeCells"), options)

    def _part(self, path: str | None, *parents: str) -> Iterator[Element]:
        if path:
            with self._archive.open(path) as file:
                yield from elements(file, *parents)

    def _sample(self, sheet: str) -> list[Cells]:
        return peek(cells for _, cells in self._lines(sheet) if width(cells))[0]

    def _lines(self, sheet: str, *checked: str) -> Iterator[Line]:
        with _reading(), self._archive.open(self._sheets[sheet]) as file:
            size = self._archive.getinfo(self._sheets[sheet]).file_size
            number = 0
            for element in elements(file, "sheetData", *checked):
                if element.tag.endswith("row"):
                    number = int(element.get("r", number + 1))
                    if number % 1024 == 0:
                        self.fraction = file.tell() / size
                    yield number, self._cells(element)
                else:
                    _check_merge(element.attrib["ref"])
        self.fraction = 1.0

    def _cells(self, row: Element) -> Cells:
        cells: Cells = []
        for cell in row:
            if len(cell):
                if reference := cell.get("r"):
                    cells += [""] * (_column_index(reference.rstrip(digits)) - len(cells))
                cells.append(self._value(cell))
            elif "r" not in cell.attrib:
                cells.append("")
        return cells

    def _value(self, cell: Element) -> str | Unusable:
        kind = cell.get("t", "n")
        stored = next((part for part in cell if part.tag.endswith(("}v", "}is"))), None)
        if stored is not None and kind == "inlineStr":
            return text_of(stored)
        text = "" if stored is None else stored.text or ""
        if kind == "str":
            return unescape(text)
        if not text:
            return _UNCOMPUTED if cell.find("{*}f") is not None else ""
        if kind == "s":
            return self._texts[int(text)]
        if kind == "b":
            return "TRUE" if text in ("1", "true") else "FALSE"
        if kind == "e":
            return Unusable(f"shows the error {text}; correct the cell", text)
        if kind == "d":
            return text.removesuffix("T00:00:00")
        format = self._formats[int(cell.get("s", 0))]
        code = self._codes.get(format) or builtin_format(format)
        return read_number(text, code, epoch_1904=self._epoch_1904)


_UNCOMPUTED = Unusable("is a formula with no stored result; open the workbook and save it again")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (ParseError, LookupError, ValueError, ArithmeticError) as error:
        raise FileError(f"The workbook is damaged ({error}). Open it and save it again.") from None


def _path(link: Element) -> str:
    target = link.attrib["Target"]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _link(sheet: Element) -> str:
    return next((value for key, value in sheet.items() if key.endswith("}id")), "")


@cache
def _column_index(letters: str) -> int:
    if not _REFERENCE.fullmatch(letters):
        raise ValueError(f"no column {letters[:8]}")
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(letters[::-1])) - 1


def _check_merge(area: str) -> None:
    """A cell merged downwards seems to belong to several rows, but only the first has it."""
    columns, rows = re.findall(r"[A-Z]+", area), re.findall(r"\d+", area)
    if rows[0] != rows[-1] and columns[0] == columns[-1]:  # a wider block is a title
        raise FileError(
            f"line {rows[0]}: the cells {area} are merged over several rows. "
            "Unmerge them and fill in each row."
        )
