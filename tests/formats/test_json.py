import json
from typing import Any

import pytest

from curation.formats import decoding
from curation.formats.records import FileError
from tests.formats.files import opened, pairs, records, refusals

ROWS = [{"input": "4", "output": "IV"}, {"input": "café", "output": "thé 😀"}]
LINES = "\n".join(map(json.dumps, ROWS))
SHAPES = {
    "lines.jsonl": LINES,
    "lines.json": LINES,
    "lines.txt": f"\ufeff\n{LINES}\n\n",
    "array.json": json.dumps(ROWS),
    "indented.jsonl": json.dumps(ROWS, indent=2),
    "joined.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped.json": json.dumps({"version": 2, "data": ROWS}),
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_usual_shape_gives_the_same_pairs(name: str) -> None:
    assert pairs(name, SHAPES[name]) == [("4", "IV"), ("café", "thé 😀")]


@pytest.mark.parametrize("block_bytes", [1, 2, 7, 30])
def test_a_document_is_read_alike_wherever_its_blocks_end(
    block_bytes: int, monkeypatch: pytest.MonkeyPatch
) -> None:
    content = json.dumps([{**row, "n": -1.5e-7, "ok": False} for row in ROWS * 5], indent=1)
    whole = records("a.json", content)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    assert records("a.json", content) == whole
    assert [record.line for record in whole[:2]] == [2, 8]


def test_lists_under_the_names_of_splits_get_those_splits() -> None:
    content = json.dumps({"train": ROWS[:1], "dev": ROWS[1:]})
    assert [record.split for record in records("a.json", content)] == ["train", "validation"]
    with pytest.raises(FileError, match='"hard" may hold rows too'):
        records("a.json", json.dumps({"train": ROWS, "hard": ROWS}))


def test_numbers_keep_their_spelling() -> None:
    content = '{"input": 1e5, "output": [1.10, true], "n": [-0, 2.50, 123456789012345678901234]}'
    [record] = records("a.jsonl", content)
    assert (record.input, record.outputs) == ("1e5", ("1.10", "true"))
    assert record.metadata == '{"n":[-0,2.50,123456789012345678901234]}'


def test_unicode_line_separators_do_not_end_a_line() -> None:
    content = '{"input": "a\u2028b\u0085c", "output": " x\\t"}\n'
    assert pairs("a.jsonl", content) == [("a\u2028b\u0085c", " x\t")]


@pytest.mark.parametrize("output", [None, "", " ", [], [None, ""]])
def test_a_blank_output_is_no_output(output: Any) -> None:
    assert pairs("a.jsonl", json.dumps({"input": "4", "output": output})) == [("4",)]


def test_outputs_and_splits_that_first_appear_late_are_still_found() -> None:
    content = '{"input": "4"}\n' * 500 + '{"input": "5", "answer": "V", "split": "test"}'
    assert records("a.jsonl", content)[-1] == (501, "5", ("V",), "test", "", "")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (r'{"input": "a\u0000"}', "the input holds a NUL"),
        (r'{"input": "a", "output": "\ud83d"}', "the output holds half of a character"),
        (r'{"input": "a", "note": {"\u0000": 1}}', "the metadata holds a NUL"),
        (r'{"input": "a", "note": "\ud83d"}', "the metadata holds half of a character"),
        ('{"input": "a", "note": [NaN]}', "the metadata holds NaN"),
        ('{"input": "a", "input": "b"}', 'the key "input" more than once'),
        ('{"input": {"en": "a"}}', "the input is an object"),
        ('{"input": "9", "out', "broken or cut off"),
        ('{"input": "8"}{"input": "9"}', "more follows"),
        ('["4", "IV"]', "not a JSON object"),
        pytest.param(f'{{"input": "a", "x": {"[" * 40}{"]" * 40}}}', "nested", id="deep"),
        pytest.param(f'{{"input": "a", "x": {"[" * 300}{"]" * 300}}}', "nested", id="deeper"),
        pytest.param("[" * 100_000, "nested", id="bottomless"),
    ],
)
def test_a_bad_line_is_refused_alone(row: str, reason: str) -> None:
    [refusal] = refusals("a.jsonl", f"{LINES}\n{row}\n{LINES}").split("\n")
    assert refusal.startswith("line 3: ")
    assert reason in refusal


def test_a_backslash_before_u0000_is_not_a_nul() -> None:
    [record] = records("a.jsonl", json.dumps(ROWS[0] | {"note": "\\u0000"}))
    assert json.loads(record.metadata) == {"note": "\\u0000"}


@pytest.mark.parametrize("cut", [1, 2, 12])
def test_a_cut_off_document_is_refused_whole(cut: int) -> None:
    with pytest.raises(FileError, match=r"line \d+: the JSON is broken or cut off"):
        records("a.json", json.dumps(ROWS, indent=1)[:-cut])


def test_rows_on_one_line_are_numbered_by_position() -> None:
    assert refusals("a.json", json.dumps([*ROWS, {"output": "V"}])).startswith("line 3: ")


@pytest.mark.parametrize(("name", "content"), [("a.json", "[]"), ("a.jsonl", "\n"), ("a.csv", "")])
def test_an_empty_file_is_named_as_such(name: str, content: str) -> None:
    with pytest.raises(FileError, match="empty"):
        opened(name, content)
