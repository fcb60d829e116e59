"""The engine as the platform sees it: a child process."""

import json
import signal

import pytest

from tests.engine.runs import Outcome, numerals, prepare, rows_of, start, train
from trainer.engine import protocol


def finish(folder):
    with start(folder) as process:
        events = [json.loads(line) for line in process.stdout]
        return process.wait(), Outcome(folder, events)


def test_the_same_rows_and_seed_give_the_same_run_in_any_order(tmp_path):
    rows = rows_of(numerals(60), validation=10, test=10)
    status, first = finish(prepare(tmp_path / "first", rows))
    again = train(tmp_path / "again", rows[::-1])
    assert status == 0
    assert first.scores == again.scores
    assert first.result | {"seconds": 0} == again.result | {"seconds": 0}
    assert train(tmp_path / "other", rows, seed=1).scores != first.scores


def test_too_little_data_is_a_failure_event(tmp_path):
    status, outcome = finish(prepare(tmp_path, rows_of(numerals(3))))
    assert status == 1
    assert "this dataset has 3" in outcome.of_kind("failure")[0]["message"]
    assert not (tmp_path / protocol.RESULT).exists()


@pytest.mark.parametrize("how", ["closing stdin", "SIGTERM"])
def test_it_can_be_stopped_in_the_middle(tmp_path, how):
    with start(prepare(tmp_path, rows_of(numerals(2000)), effort="thorough")) as process:
        next(line for line in process.stdout if "curve" in line)
        if how == "SIGTERM":
            process.send_signal(signal.SIGTERM)
        else:
            process.stdin.close()
        assert process.wait(timeout=30) != 0
    assert not (tmp_path / protocol.RESULT).exists()
