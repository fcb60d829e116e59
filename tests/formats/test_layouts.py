import json
from typing import Any

import pytest

from curation.formats.records import UnclearColumns
from tests.formats.files import opened, pairs, records, refusals


def chat(*turns: tuple[str, Any]) -> str:
    return json.dumps({"messages": [{"role": role, "content": text} for role, text in turns]})


def annotation(cancelled: bool = False, **fields: list[str]) -> dict[str, Any]:
    result = [{"from_name": name, "value": {"text": texts}} for name, texts in fields.items()]
    return {"was_cancelled": cancelled, "result": result}


def task(text: str, *annotations: dict[str, Any]) -> dict[str, Any]:
    return {"id": 1, "data": {"number": text}, "annotations": annotations, "predictions": []}


def test_a_system_prompt_is_kept_as_metadata() -> None:
    parts = [{"type": "text", "text": "4"}]
    content = chat(("system", "Be Roman."), ("user", parts), ("assistant", "IV"))
    assert records("a.jsonl", content) == [(1, "4", ("IV",), "", '{"system":"Be Roman."}', "")]


def test_a_conversation_of_several_turns_is_not_cut_down_to_a_pair() -> None:
    content = chat(("user", "4"), ("assistant", "IV"), ("user", "And 5?"), ("assistant", "V"))
    assert "turns are user, assistant, user, assistant" in refusals("a.jsonl", content)


def test_sharegpt_conversations_are_chat() -> None:
    turns = [{"from": "human", "value": "4"}, {"from": "gpt", "value": "IV"}]
    assert pairs("a.json", json.dumps([{"conversations": turns}])) == [("4", "IV")]


def test_an_alpaca_instruction_is_joined_to_its_input_unless_a_column_is_chosen() -> None:
    content = json.dumps([{"instruction": "In Roman:", "input": "4", "output": "IV"}])
    assert pairs("a.json", content) == [("In Roman:\n\n4", "IV")]
    [record] = records("a.json", content, input_column="input")
    assert (record.input, record.metadata) == ("4", '{"instruction":"In Roman:"}')


def test_doccano_labels_are_accepted_answers() -> None:
    content = '{"id": 0, "text": "4", "label": ["IV", "IIII"]}\n{"id": 1, "text": "5", "label": []}'
    assert pairs("a.jsonl", content) == [("4", "IV", "IIII"), ("5",)]


def test_each_label_studio_annotation_is_a_record_and_skipped_ones_are_not() -> None:
    tasks = [
        task("4", annotation(roman=["IV"]), annotation(roman=["IIII"])),
        task("5", annotation(cancelled=True, roman=["draft"])),
        task("6"),
    ]
    assert pairs("a.json", json.dumps(tasks)) == [("4", "IV"), ("4", "IIII"), ("5",), ("6",)]


def test_a_first_annotation_after_many_open_tasks_is_found() -> None:
    tasks = [task("6")] * 300 + [task("4", annotation(roman=["IV"]))]
    assert pairs("a.json", json.dumps(tasks))[-1] == ("4", "IV")


def test_a_comment_field_is_not_taken_for_an_answer() -> None:
    known = json.dumps([task("4", annotation(comment=["easy"], answer=["IV"]))])
    assert records("a.json", known) == [(1, "4", ("IV",), "", '{"comment":["easy"]}', "")]
    unknown = json.dumps([task("4", annotation(comment=["easy"], roman=["IV"]))])
    with pytest.raises(UnclearColumns, match='"comment", "roman"'):
        opened("a.json", unknown)
    assert pairs("a.json", unknown, output_column="roman") == [("4", "IV")]


def test_highlighted_spans_are_not_taken_for_answers() -> None:
    span = {"from_name": "label", "value": {"text": "4", "labels": ["NUMBER"]}}
    assert "holds no text" in refusals("a.json", json.dumps([task("4", {"result": [span]})]))


def test_a_strangers_contributor_and_alternatives_are_metadata() -> None:
    others = {"contributor": "Ann", "alternatives": ["A", "B"]}
    [record] = records("a.jsonl", json.dumps({"input": "4", "output": "IV"} | others))
    assert (record.outputs, json.loads(record.metadata)) == (("IV",), others)
