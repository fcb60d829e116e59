import io
from datetime import date
from typing import Any

import openpyxl
import pytest
import xlsxwriter  # type: ignore[import-untyped]

from curation.formats import sheet_xml
from curation.formats.records import FileError
from tests.formats.files import opened, pairs, records, refusals, zipped

HEADER = ["input", "output"]


def workbook(number_format: str = "", merge: str = "", **sheets: list[list[Any]]) -> bytes:
    """A workbook in which the last cell of each sheet has the number format."""
    book = openpyxl.Workbook()
    del book["Sheet"]
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if number_format:
            sheet.cell(sheet.max_row, sheet.max_column).number_format = number_format
        if merge:
            sheet.merge_cells(merge)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def test_a_title_empty_rows_and_a_margin_are_passed_over() -> None:
    rows: list[list[Any]] = [["Batch 3"], [], [None, "Input", "Output"], [], [None, "007", 7]]
    assert records("a.xlsx", workbook(Data=rows)) == [(5, "007", ("7",), "", "", "")]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1193, "General", "1193"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "General", "0.0000001"),
        (True, "General", "TRUE"),
        (7, "000", "007"),
        (-1.1, "0.00", "-1.10"),
        (0.125, "0.0%", "12.5%"),
        (date(2024, 3, 4), "yyyy-mm-dd", "2024-03-04"),
    ],
)
def test_a_number_is_read_as_the_sheet_shows_it(value: Any, number_format: str, text: str) -> None:
    assert pairs("a.xlsx", workbook(number_format, Data=[HEADER, ["x", value]])) == [("x", text)]


@pytest.mark.parametrize(
    ("value", "number_format", "reason"),
    [
        (date(2024, 1, 2), "d-mmm", "is a date or time (2024-01-02)"),
        (1.234, "0.00", "is the number 1.234"),
        (1193, "#,##0", "is the number 1193"),
        (12345678901234567890, "General", "more digits"),
        ("=1+1", "General", "formula with no stored result"),
        ("#N/A", "General", "shows the error #N/A"),
    ],
)
def test_an_output_whose_spelling_is_lost_is_refused(
    value: Any, number_format: str, reason: str
) -> None:
    assert reason in refusals("a.xlsx", workbook(number_format, Data=[HEADER, ["x", value]]))


def test_a_date_in_another_column_is_kept_as_metadata() -> None:
    content = workbook("d-mmm", Data=[[*HEADER, "added"], ["4", "IV", date(2024, 1, 2)]])
    assert records("a.xlsx", content)[0].metadata == '{"added":"2024-01-02"}'


def test_formula_results_formatted_runs_and_repeated_texts_are_read(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setattr(sheet_xml, "TEXTS_IN_MEMORY_BYTES", 16)
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", HEADER)
        sheet.write_rich_string("A2", "one ", book.add_format({"bold": True}), "bold")
        sheet.write_formula("B2", "=ROMAN(4)", None, "IV")
        for number in range(3_000):
            sheet.write_row(number + 2, 0, [f"é {number}", "same\r\n"])
    expected = [("one bold", "IV"), *((f"é {number}", "same\r\n") for number in range(3_000))]
    assert pairs("a.xlsx", data.getvalue()) == expected


def test_a_sheet_of_notes_is_passed_over_but_a_second_table_is_asked_about() -> None:
    one, other = [HEADER, ["4", "IV"]], [HEADER, ["5", "V"]]
    assert pairs("a.xlsx", workbook(Notes=[["Read me"]], Empty=[], Data=one)) == [("4", "IV")]
    with pytest.raises(FileError, match=r'"May", "June".*--sheet'):
        opened("a.xlsx", workbook(May=one, June=other))
    assert pairs("a.xlsx", workbook(May=one, June=other), sheet="june") == [("5", "V")]


def test_an_output_merged_over_two_rows_is_not_lost_for_the_second() -> None:
    with pytest.raises(FileError, match="B2:B3 are merged"):
        pairs("a.xlsx", workbook(merge="B2:B3", Data=[HEADER, ["4", "IV"], ["four"]]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlsx", workbook(Data=[HEADER])[:900], "cannot be unpacked"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<"}), "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        ("a.ods", zipped({"content.xml": "<a/>"}), "Save it as XLSX or CSV"),
    ],
    ids=["cut off", "damaged", "old", "OpenDocument"],
)
def test_an_unreadable_workbook_is_explained(name: str, content: bytes, message: str) -> None:
    with pytest.raises(FileError, match=message):
        opened(name, content)
