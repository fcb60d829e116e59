import json

from tests.engine.runs import nonsense, rows_of
from trainer.engine.examples import Example, read_rows, split_rows, without_near_duplicates


def test_an_answer_is_right_whatever_its_line_ends_accents_and_outer_space():
    assert Example(1, "x", "caf\u00e9\r\nau lait").accepts(" cafe\u0301\nau lait\n")
    assert not Example(1, "x", "café").accepts("Café")


def test_any_accepted_output_is_right():
    assert Example(1, "4", "IV", ("IIII",)).accepts("IIII")


def test_a_reverse_run_does_not_train_on_a_held_out_output():
    rows = rows_of([("two", "tu"), ("too", "tu "), ("one", "wun")], test=1)
    splits = split_rows(rows, reverse=True)
    assert [(e.input, e.output) for e in splits.train] == [("wun", "one")]
    assert splits.withheld == 1


def test_a_reverse_run_accepts_any_input_that_has_the_output():
    rows = rows_of([("two", "tu"), ("too", "tu"), ("to", "tuh"), ("one", "wun")], test=1)
    rows[2]["alternatives"] = ["tu"]
    [example] = split_rows(rows, reverse=True).test
    assert [example.accepts(word) for word in ("two", "too", "to", "one")] == [1, 1, 1, 0]


def test_validation_cannot_peek_at_a_test_input():
    splits = split_rows(rows_of([("a", "same"), ("b", "same")], 1, 1), reverse=True)
    assert (len(splits.validation), len(splits.test)) == (0, 1)


def test_a_story_that_is_nearly_a_held_out_one_is_not_trained_on_but_a_template_is():
    words = nonsense(300)
    stories = [" ".join(words[start : start + 40]) for start in range(0, 200, 40)]

    def trained_on(texts):
        rows = rows_of([(text, "short") for text in texts])
        rows[0]["split"] = "test"
        splits = without_near_duplicates(split_rows(rows, reverse=False))
        return {example.input for example in splits.train}, splits.withheld

    copies = [f"{stories[0]} again", f"Once more: {stories[0].upper()}"]
    assert trained_on([*stories, *copies]) == (set(stories[1:]), 2)
    assert trained_on([f"{stories[0]} {word}" for word in words[200:210]])[1] == 0


def test_unicode_line_separators_do_not_break_a_snapshot(tmp_path):
    rows = rows_of([("a\u2028b", "c\x85d")])
    (tmp_path / "rows").write_text(json.dumps(rows[0], ensure_ascii=False) + "\n", "utf-8")
    assert read_rows(tmp_path / "rows") == rows
