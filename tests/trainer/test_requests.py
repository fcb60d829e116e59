"""The log of requests: drift, and the tasks that come of it."""

import random
from datetime import timedelta

from django.utils import timezone

from curation.splits import split_for
from tests.services import sqlite_only
from tests.team import browser_of
from tests.trainer.conftest import ROWS
from trainer.insight.drift import Profile, signs_of_drift
from trainer.models import LoggedInput
from trainer.serving import request_log
from trainer.serving.request_log import tend_logs

FRESH = sorted(set(map(str, range(1, 4000))) - {row["input"] for row in ROWS})
TRAINED, VALIDATED, TESTED = ROWS[0], ROWS[500], ROWS[501]


def report(models, row, expect=204):
    models.call("POST", "predict/report", {k: row[k] for k in ("input", "output")}, expect)


def states(models):
    tend_logs()
    return {row["input"]: row["state"] for row in models.call("GET", "requests")["results"]}


@sqlite_only
def test_nothing_is_logged_unless_the_owner_says_so_and_then_not_for_ever(
    models, predictor, monkeypatch
):
    models.good()
    models.ask("1193")
    report(models, TRAINED, expect=409)
    assert not LoggedInput.objects.exists()

    models.call("PATCH", "serving", {"logs_requests": True, "unsure_below": 0})
    models.ask(*FRESH[:300])
    assert LoggedInput.objects.count() == request_log.PER_REQUEST
    monkeypatch.setattr(request_log, "MOST_LOGGED", 2)
    models.ask("1", "2", "3")
    LoggedInput.objects.filter(input="3").update(created_at=timezone.now() - timedelta(days=31))
    assert list(states(models)) == ["2"]
    models.call("PATCH", "serving", {"logs_requests": False})
    assert not LoggedInput.objects.exists()


def test_unsure_inputs_become_training_tasks_up_to_the_limit(models, predictor):
    models.weak()
    team = models.team
    models.call("PATCH", "serving", {"logs_requests": True, "unsure_below": 1, "most_tasks": 2})
    would_be_held_out = [t for t in FRESH if split_for(team.dataset.key_of(t)) != "train"][:3]
    models.ask(*would_be_held_out, *would_be_held_out)
    for _ in range(3):
        tend_logs()
    team.dataset.refresh_from_db()
    assert team.dataset.counts["train"]["unlabelled"] == team.dataset.unlabelled == 2

    team.answer("X")
    team.decide()
    tend_logs()
    assert {team.example(text).split for text in would_be_held_out} == {"train"}
    team.check_counts()


def test_a_report_questions_a_training_label_and_leaves_held_out_examples_alone(models, predictor):
    models.good()
    models.call("PATCH", "serving", {"logs_requests": True, "unsure_below": 0})
    models.ask(TESTED["input"])
    for row in (TRAINED, TRAINED, VALIDATED, TESTED):
        report(models, row)
    browser = browser_of(models.team.reviewer)
    browser.post("/d/roman/playground/", {"report": "on", "asked": "4000", "output": "M"})
    assert states(models) == {TRAINED["input"]: "task", VALIDATED["input"]: "known", "4000": "task"}
    assert [models.team.example(row["input"]).split for row in (VALIDATED, TESTED)] == [
        "validation",
        "test",
    ]
    asked = set()
    while task := models.team.next_task():
        asked.add(task.task.input)
        models.team.answer("MMMM")
    assert asked == {TRAINED["input"], "4000"}
    page = browser.get("/d/roman/requests/").text
    assert ">4000<" in page
    assert f">{TESTED['input']}<" not in page


@sqlite_only
def test_drift_shows_when_requests_stop_looking_like_the_training_inputs(models, predictor):
    models.good()
    models.call("PATCH", "serving", {"logs_requests": True, "unsure_below": 0})
    models.ask(*FRESH[:10])
    assert models.call("GET", "drift")["has_drifted"] is None
    models.ask(*random.Random(0).sample(FRESH, 90))
    assert models.call("GET", "drift")["has_drifted"] is False
    models.ask(*[f"{number:,}" for number in range(10_000, 10_060)])
    new, length, _ = models.call("GET", "drift")["signs"]
    assert (new["has_drifted"], new["detail"], length["has_drifted"]) == (True, "','", True)
    assert "are unlike those" in browser_of(models.team.owner).get("/d/roman/requests/").text
    assert "have drifted" in browser_of(models.team.owner).get("/d/roman/").text


def test_a_large_alphabet_alone_is_not_taken_for_drift():
    chance = random.Random(0)
    alphabet, weights = [chr(0x4E00 + n) for n in range(3000)], [1 / n for n in range(1, 3001)]

    def words(count, letters):
        return ["".join(chance.choices(letters, weights, k=4)) for _ in range(count)]

    training = Profile.of(words(1000, alphabet))
    assert not any(sign.has_drifted for sign in signs_of_drift(training, words(50, alphabet)))
    assert signs_of_drift(training, words(50, alphabet[::-1]))[2].has_drifted
