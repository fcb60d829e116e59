"""Whole runs of the model that is trained from scratch."""

import json
import shutil

import numpy as np
import pytest

from benchmarks.engine.roman import numeral
from tests.engine.runs import nonsense, numerals, rows_of, train
from trainer.engine import protocol
from trainer.engine.errors import EngineError
from trainer.engine.models import MANIFEST, load, save
from trainer.engine.scratch.precedents import Precedents

PLANTED = {700: "wrong symbol", 701: "another answer", 702: "cut off"}
HUGE_HELD_OUT, HUGE = 100, 900


@pytest.fixture(scope="module")
def rows():
    rows = rows_of(numerals(1000), validation=100, test=100)
    rows[700] |= {"input": "2888", "output": "MMDCCCLXXVVIII"}
    rows[701] |= {"output": "DCCXLV"}
    rows[702] |= {"input": "3678", "output": "MMMDCL"}
    rows[HUGE_HELD_OUT]["input"] = "7" * 50_000
    rows[HUGE]["output"] = "I" * 50_000
    return rows


@pytest.fixture(scope="module")
def roman(tmp_path_factory, rows):
    return train(tmp_path_factory.mktemp("roman"), rows, effort="standard")


@pytest.fixture(scope="module")
def model(roman):
    return load(roman.folder / protocol.MODEL)


def test_it_learns_roman_numerals_and_stops_with_one_small_network(roman, model):
    assert roman.result["test"]["accuracy"] >= 0.96
    assert len(model.members) == 1


def test_progress_never_falls_and_the_curve_shows_learning(roman):
    fractions = [event["fraction"] for event in roman.of_kind("progress")]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    curve = roman.of_kind("curve")
    assert len(curve) >= 20
    assert curve[-1]["validation_loss"] < curve[0]["validation_loss"] / 10


def test_the_planted_errors_are_the_suspects(roman, rows):
    assert {id for id, score in roman.scores.items() if score["suspect"]} == set(PLANTED)
    for id in PLANTED:
        assert roman.scores[id]["suggestion"] == numeral(int(rows[id]["input"]))


def test_doubts_point_at_the_wrong_symbol_and_at_the_cut(roman):
    assert roman.scores[700]["doubts"][0] == [9, 10]
    assert roman.scores[702]["doubts"] == [[6, 6]]


def test_a_huge_example_is_left_out_of_training_but_not_of_the_test(roman):
    assert HUGE not in roman.scores
    assert roman.result["too_long"] == 2
    assert roman.result["test"]["n"] == 100
    assert roman.result["test"]["accuracy"] < 1
    assert "Left out 1 training example: too long" in roman.result["notices"][0]


def test_only_training_rows_are_scored_and_only_validation_rows_are_shown(roman):
    assert min(roman.scores) == 200
    assert len(roman.scores) == roman.result["trained_on"]
    assert {line["id"] for line in roman.lines(protocol.PREDICTIONS)} == set(range(100))


def test_the_saved_model_answers_as_the_run_reported(roman, model, rows):
    lines = roman.lines(protocol.PREDICTIONS)
    answers = model.predict([rows[line["id"]]["input"] for line in lines])
    assert [best.text for [best] in answers] == [line["prediction"] for line in lines]


def test_n_best_answers_differ_and_fall_in_confidence(model):
    [answers] = model.predict(["1987"], n_best=5)
    confidences = [answer.confidence for answer in answers]
    assert answers[0].text == "MCMLXXXVII"
    assert len({answer.text for answer in answers}) == 5
    assert confidences == sorted(confidences, reverse=True)
    assert 0.8 < confidences[0] < sum(confidences) <= 1.0001


def test_odd_inputs_get_an_answer(model):
    answers = model.predict(["", "😀 ж", "1" * 100_000])
    assert [best.truncated for [best] in answers] == [False, False, True]
    assert model.predict([]) == []


def test_it_explains_each_symbol(model):
    explanation = model.explain("14", "XIX")
    assert explanation.symbols == ["X", "I", "X", ""]
    assert explanation.probabilities[0] > 0.8 > 0.2 > explanation.probabilities[2]
    assert np.shape(explanation.attention) == (4, len(explanation.input_symbols))
    assert np.sum(explanation.attention, axis=1) == pytest.approx(1, abs=1e-4)


def test_a_model_folder_holds_only_safetensors_and_json(roman):
    assert {f.suffix for f in (roman.folder / protocol.MODEL).iterdir()} == {
        ".safetensors",
        ".json",
    }


def test_a_saved_model_keeps_its_precedents(roman, tmp_path):
    model = load(roman.folder / protocol.MODEL)
    [[best, *others]] = model.predict(["1987"], n_best=9)
    runner_up = next(other for other in others if not best.text.startswith(other.text))
    model.precedents = Precedents(["1987?"], [runner_up.text], weight=60)
    save(model, tmp_path / "model")
    assert load(tmp_path / "model").predict(["1987"], n_best=9)[0][0].text == runner_up.text


def test_a_missing_damaged_or_newer_model_is_a_clear_failure(roman, tmp_path):
    with pytest.raises(EngineError, match="no usable model"):
        load(tmp_path)
    folder = shutil.copytree(roman.folder / protocol.MODEL, tmp_path / "model")
    (folder / "model.safetensors").write_bytes(b"broken")
    with pytest.raises(EngineError, match="no usable model"):
        load(folder)
    (folder / MANIFEST).write_text(json.dumps({"format": 99}))
    with pytest.raises(EngineError, match="format 99"):
        load(folder)


def test_a_reverse_run_with_nothing_held_out_still_finds_suspects(tmp_path):
    rows = rows_of(numerals(500))
    right, rows[7]["input"] = rows[7]["input"], "55"
    outcome = train(tmp_path, rows, reverse=True)
    worst = max(outcome.scores.values(), key=lambda score: score["score"])
    assert (worst["id"], worst["suggestion"]) == (7, right)
    assert outcome.result["test"]["accuracy"] is None
    assert "no accuracy to publish" in outcome.result["notices"][-1]


def test_it_copies_unseen_symbols_and_can_answer_with_nothing(tmp_path):
    pairs = [(word, "" if word[0] == "a" else f"{word}s") for word in nonsense(600)]
    train(tmp_path, rows_of(pairs))
    answers = load(tmp_path / protocol.MODEL).predict(["bcжd", "ebß", "abcd"])
    assert [best.text for [best] in answers] == ["bcжds", "ebßs", ""]


def test_long_outputs_are_written_whole_and_are_not_suspects(tmp_path):
    words = nonsense(60)
    recital = " ".join(words)
    outcome = train(tmp_path, rows_of([(w, recital if w[0] < "e" else "no") for w in words]))
    [[long], [short]] = load(tmp_path / protocol.MODEL).predict(["bdkf", "mdkf"])
    assert (long.text, short.text) == (recital, "no")
    assert not any(score["suspect"] for score in outcome.scores.values())


def test_a_task_that_the_first_scout_fails_goes_to_the_cursor(tmp_path):
    pairs = [(word, word.replace("ab", "X").upper()) for word in nonsense(150, 8, 12)]
    outcome = train(tmp_path, rows_of(pairs, validation=40, test=50), effort="standard")
    assert outcome.result["test"]["accuracy"] >= 0.9
    assert load(tmp_path / protocol.MODEL).shape.cursor
    curves = [point["step"] for point in outcome.of_kind("curve")].count(1)
    assert curves > 1  # the failed scout's was told while it trained, and then replaced
