import json
import random

import pytest

from curation.health.report import Report, examine
from curation.health.similarity import THRESHOLD, similarity

STATEMENT = (
    "Kate has an array of n integers and wants to make all of them equal. In one move she picks "
    "two neighbours and replaces both with their sum. Print the least number of moves she needs."
)
CHINESE = "给定一个长度为十的整数数组请你找出其中最大的元素并输出它在数组中第一次出现的位置"


def report_on(*inputs: str) -> Report:
    return examine((number, text, "x", "train") for number, text in enumerate(inputs))


def test_an_empty_dataset_has_an_empty_report() -> None:
    report = examine([])
    assert (report["input_lengths"], report["near_duplicates"]["total"]) == ([], 0)


def test_sizes_count_examples_and_answers_by_split() -> None:
    report = examine([(1, "4", "IV", "train"), (2, "5", None, "train"), (3, "6", None, "test")])
    sizes = [(size["split"], size["examples"], size["answered"]) for size in report["sizes"]]
    assert sizes == [("train", 2, 1), ("validation", 0, 0), ("test", 1, 0)]
    assert report["output_lengths"] == [{"label": "2", "count": 1}]


def test_one_huge_text_does_not_flatten_the_histogram() -> None:
    bins = report_on(*("x" * length for length in [*range(10, 110), 50_000]))["input_lengths"]
    assert bins[0] == {"label": "10–19", "count": 10}
    assert bins[-1] == {"label": "110+", "count": 1}
    assert sum(one["count"] for one in bins) == 101


def test_a_look_alike_letter_is_a_rare_symbol_with_its_examples() -> None:
    rows = [(id_, str(id_), "XIV", "train") for id_ in range(10_000)]
    for id_ in (3, 9_000):
        rows[id_] = (id_, str(id_), "\u0425IV", "train")
    assert examine(rows)["rare_symbols"] == [
        {
            "symbol": "\u0425",
            "code": "U+0425",
            "name": "CYRILLIC CAPITAL LETTER HA",
            "side": "output",
            "count": 2,
            "examples": [3, 9_000],
        }
    ]


def test_nothing_is_rare_among_a_handful_of_examples() -> None:
    assert report_on("abc", "def")["rare_symbols"] == []


@pytest.mark.parametrize(
    ("first", "second", "total"),
    [
        ("Hello, world", "hello  world", 1),
        (STATEMENT, STATEMENT.replace("Kate", "Ivan").replace("least", "smallest"), 1),
        (CHINESE, CHINESE.replace("十", "百"), 1),
        ("1193", "1194", 0),
        ("3.14", "31.4", 0),
        ("1+2", "1-2", 0),
        ("?", "!", 0),
        ("ayılmak V;IND;1;PL;PST;POS;DECL", "ayılmak V;IND;2;PL;PST;POS;DECL", 0),
        (STATEMENT, STATEMENT[:90], 0),
    ],
)
def test_near_duplicates_differ_in_form_or_in_a_few_words_of_many(
    first: str, second: str, total: int
) -> None:
    assert report_on(first, second)["near_duplicates"]["total"] == total


def test_a_leak_pairs_a_held_out_example_with_a_training_one() -> None:
    report = examine(
        [
            (1, "Hello", None, "test"),
            (2, "hello!", None, "validation"),
            (3, "HELLO", None, "train"),
            (4, "Bye", None, "test"),
            (5, "bye", None, "validation"),
        ]
    )
    leaks = [(pair["first"]["id"], pair["second"]["id"]) for pair in report["leaks"]["pairs"]]
    assert leaks == [(3, 1), (3, 2)]
    assert report["near_duplicates"]["total"] == 3
    assert json.loads(json.dumps(report)) == report


def test_copies_of_one_template_count_once_each_and_only_some_are_listed() -> None:
    found = report_on(*(f"{STATEMENT * 2} {number}" for number in range(1_000)))["near_duplicates"]
    assert (found["total"], len(found["pairs"])) == (999, 200)
    assert len(found["pairs"][0]["first"]["text"]) == 200


def test_nearly_all_planted_near_duplicates_are_found() -> None:
    chance = random.Random(0)
    words = [f"w{number}" for number in range(2_000)]
    originals = [chance.choices(words, k=40) for _ in range(500)]
    edited = [[*text[:9], "one", *text[10:19], "two", *text[20:], "three"] for text in originals]
    texts = [" ".join(text) for text in originals + edited]
    assert THRESHOLD < similarity(texts[0], texts[500]) < 0.8
    assert 490 <= report_on(*texts)["near_duplicates"]["total"] <= 500
