import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.shares import wilson_interval
from trainer.engine.examples import Example
from trainer.engine.figures import first_sentences, pair_figures, rewrite_figures
from trainer.engine.rouge import rouge


def test_accuracy_comes_with_an_interval_and_baselines():
    examples = [Example(i, str(i), str(i) if i < 5 else "many") for i in range(20)]
    answers = {e.input: e.output if e.id % 2 else "wrong" for e in examples}
    figures = pair_figures(examples, answers, train=examples)
    assert (figures["n"], figures["accuracy"]) == (20, 0.5)
    assert figures["intervals"]["accuracy"] == pytest.approx((0.299, 0.701), abs=1e-3)
    assert figures["baselines"] == {
        "Copy the input": {"accuracy": 0.25},
        "Most common output": {"accuracy": 0.75},
    }


def test_a_perfect_score_still_has_an_interval():
    assert wilson_interval(1.0, 10) == pytest.approx((0.722, 1.0), abs=1e-3)


@pytest.mark.parametrize("count", [0, 9])
def test_too_few_examples_give_no_figure(count):
    examples = [Example(i, "a", "b") for i in range(count)]
    figures = rewrite_figures(examples, {"a": "b"}, train=[Example(0, "c", "d")])
    assert (figures["n"], figures["accuracy"], figures["rouge1"]) == (count, None, None)


def test_rewrites_are_measured_beside_copying_and_first_sentences():
    examples = [
        Example(i, f"Sort {i} lists. Bob has a cat.", f"Sort {i} lists.") for i in range(12)
    ]
    figures = rewrite_figures(examples, {e.input: "Sort lists" for e in examples}, examples)
    assert figures["rouge1"] == pytest.approx(0.8)
    assert figures["length_ratio"] == pytest.approx(2 / 7)
    assert figures["baselines"]["First sentences"]["rougeL"] == 1
    assert figures["baselines"]["Copy the input"]["rouge1"] == pytest.approx(0.6)


def test_first_sentences_stop_at_the_nearest_sentence_end():
    assert first_sentences("One two. Three four. Five six.", 0.6) == "One two. Three four."


def test_rouge_stems_words_and_takes_the_best_reference():
    scores = rouge("The cats were running", ["dogs bark", "a cat runs"])
    assert scores == pytest.approx({"rouge1": 4 / 7, "rouge2": 0, "rougeL": 4 / 7})


@pytest.mark.parametrize("text", ["Привет, мир", "你好世界", "नमस्ते दुनिया"])
def test_rouge_reads_any_script(text):
    assert rouge(text, [text]) == {"rouge1": 1, "rouge2": 1, "rougeL": 1}


@settings(derandomize=True)
@given(st.text("abc", min_size=1), st.text("abc"))
def test_rouge_l_agrees_with_the_textbook_table(ours, theirs):
    row = [0] * (len(theirs) + 1)
    for a in ours:
        above, row = row, [0]
        for j, b in enumerate(theirs):
            row.append(above[j] + 1 if a == b else max(above[j + 1], row[j]))
    expected = 2 * row[-1] / (len(ours) + len(theirs))
    assert rouge(" ".join(ours), [" ".join(theirs)])["rougeL"] == pytest.approx(expected)
