import csv
import io
import json
from hashlib import sha256
from itertools import count
from typing import Any

import openpyxl
import pytest
from hypothesis import example as also
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.formats.records import ExportRow, FileError
from curation.formats.writing import FORMATS
from tests.formats.files import example, exported, pairs, records

AWKWARD = ["=1+1", "'=1", "-5", "007", " a\r\nb ", "\u2028x", "_x0041_", "<r>x</r>", "\ufeffx", "{"]
any_text = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
texts = any_text.filter(str.strip) | st.sampled_from(AWKWARD)
keys = any_text | st.sampled_from(ExportRow._fields)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=5,
)


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) if value else ""


@st.composite
def export_rows(draw: st.DrawFn) -> ExportRow:
    outputs = draw(st.lists(texts, max_size=3))
    return ExportRow(
        input=draw(texts),
        output=outputs[0] if outputs else None,
        alternatives=compact(outputs[1:]),
        split=draw(st.sampled_from(["train", "validation", "test"])),
        metadata=compact(draw(st.dictionaries(keys, values, max_size=3))),
        contributor=draw(st.sampled_from(["", "contributor-7"])),
    )


@pytest.mark.parametrize("format", ["jsonl", "parquet", "csv", "xlsx"])
@settings(derandomize=True, deadline=None, max_examples=50)
@given(rows=st.lists(export_rows(), min_size=1, max_size=4))
@also(rows=[ExportRow(text, text, "", "test", '{"metadata":{"n":1.10}}', "") for text in AWKWARD])
def test_an_export_imports_back_unchanged(format: str, rows: list[ExportRow]) -> None:
    back = [
        (
            one.input,
            next(iter(one.outputs), None),
            compact(one.outputs[1:]),
            one.split,
            one.metadata,
        )
        for one in records(f"a.{format}", exported(format, rows))
    ]
    assert back == [row[:-1] for row in rows]


@pytest.mark.parametrize("format", ["chat", "alpaca"])
def test_formats_for_fine_tuning_hold_the_answered_pairs(format: str) -> None:
    content = exported(format, [example("open", None), *(example(text, text) for text in AWKWARD)])
    assert pairs(f"a.{FORMATS[format].extension}", content) == [(text, text) for text in AWKWARD]


def test_an_alpaca_export_is_one_json_document_even_when_empty() -> None:
    assert json.loads(exported("alpaca", [])) == []
    assert json.loads(exported("alpaca", [example("4", "IV")] * 2))[1]["instruction"] == "4"


def test_json_lines_survive_readers_that_split_on_every_line_break() -> None:
    [line] = exported("jsonl", [example("a\u2028b\u0085c", None)]).decode().splitlines()
    assert json.loads(line).items() >= {("input", "a\u2028b\u0085c"), ("output", None)}


def test_a_csv_export_gives_a_spreadsheet_no_formula_to_run() -> None:
    content = exported("csv", [example("=1+1", "-5"), example("@A1", "-A1")]).decode("utf-8-sig")
    cells = [row[:2] for row in csv.reader(io.StringIO(content))]
    assert cells[1:] == [["'=1+1", "-5"], ["'@A1", "'-A1"]]


def test_every_cell_of_a_workbook_is_text() -> None:
    book = openpyxl.load_workbook(io.BytesIO(exported("xlsx", [example("=1+1", "007")])))
    cells = [book["Examples"][name] for name in ("A2", "B2")]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("007", "s")]


@pytest.mark.parametrize("text", ["😀" * 16_384, "_x0041_x0042_"], ids=["long", "escapes"])
def test_a_text_that_a_cell_cannot_hold_stops_the_export_before_its_first_byte(text: str) -> None:
    with pytest.raises(FileError, match='The output of the example "last"'):
        next(FORMATS["xlsx"].write([example("first", "x"), example("last", text)]))


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet", "chat", "alpaca"])
def test_an_export_begins_before_the_rows_end(format: str) -> None:
    numbers = count()
    rows = (example(sha256(b"%d" % next(numbers)).hexdigest(), "x") for _ in range(100_000))
    assert len(next(FORMATS[format].write(rows))) >= 2**16
    assert next(numbers) < 50_000


def test_a_parquet_export_of_several_blocks_is_one_valid_file() -> None:
    inputs = [sha256(b"%d" % number).hexdigest() for number in range(25_000)]
    blocks = list(FORMATS["parquet"].write(example(text, None) for text in inputs))
    assert len(blocks) > 1
    assert pairs("a.parquet", b"".join(blocks)) == [(text,) for text in inputs]
