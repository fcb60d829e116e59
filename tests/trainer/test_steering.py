"""What a real model decides about the work after it."""

import random

import pytest

from curation.models import Example
from curation.queries.examples import suspects_of
from labeling.actions.answering import propose, submit
from labeling.actions.ordering import put_first
from labeling.actions.policy import set_policy
from labeling.actions.taking_back import take_back
from labeling.models import Assignment, Standing, Submission, Task
from teachset.sample.roman import to_roman
from tests.services import sqlite_only
from tests.team import Api, browser_of, roman_rows, work_off
from tests.trainer.conftest import ROWS
from trainer.actions import request_run, set_plan
from trainer.figures import beats_baseline
from trainer.serving.actions import set_serving
from trainer.serving.request_log import report, tend_logs
from trainer.steering import ranking
from trainer.steering.language import ODD_INPUT, ODD_OUTPUT
from trainer.steering.weighing import triage_new_answers

KNOWN = {row["input"] for row in ROWS}
UNSEEN = [str(number) for number in range(1000, 4000, 7) if str(number) not in KNOWN]
HELD_OUT = set(UNSEEN[:60])


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    random.seed(1)
    asked, ask = {}, ranking.ask_model

    def remembering(model, inputs, lease):
        asked["inputs"] = inputs
        return ask(model, inputs, lease)

    monkeypatch.setattr(ranking, "ask_model", remembering)
    return asked


def load_pool(team):
    team.load(*({"input": n, "split": "test" if n in HELD_OUT else "train"} for n in UNSEEN[:300]))


def queue(team):
    tasks = Task.objects.filter(role="contributor", state="open").order_by("rank", "id")
    return list(tasks.values_list("example__input", flat=True))


def prove(team, user, right=200):
    """A clean record, without the time that it takes to earn one."""
    task = Task.objects.create(dataset=team.dataset, kind="answer", state="done")
    done = {"dataset": team.dataset, "user": user, "role": "contributor"}
    lease = {"task": task, "state": "finished", "price": 0, "expires_at": "2020-01-01T00:00Z"}
    Assignment.objects.bulk_create(Assignment(is_right=True, **done, **lease) for _ in range(right))
    Standing.objects.create(is_qualified=True, **done)
    set_policy(team.dataset, proven_after=49)


def answer(team, count, write, user=None):
    tasks = (team.next_task(user) for _ in range(count))
    made = [submit(task, write(int(task.task.input))).pk for task in tasks]
    triage_new_answers()
    return Submission.objects.filter(pk__in=made)


def test_a_run_ranks_training_inputs_and_held_out_ones_keep_their_own_order(models, team, seeded):
    models.weak()
    team.load(*ROWS[12:500])
    load_pool(team)
    by_hash = sorted(HELD_OUT, key=team.dataset.key_of)
    report(set_serving(team.dataset, logs_requests=True), "8")
    tend_logs()
    models.train()
    reported, *first = queue(team)
    assert reported == "8"  # although it came last, and teaches little
    team.answer("VIII")
    assert not HELD_OUT & set(seeded["inputs"])
    assert [text for text in first if text in HELD_OUT] == by_hash
    assert len(HELD_OUT & set(first[:50])) == 10
    assert first[:50] != UNSEEN[:50]
    assert team.next_task().task.input == first[0]

    set_plan(team.dataset, ranks_inputs=False)
    models.train()
    assert queue(team) == [text for text in UNSEEN[:300] if text != first[0]]


def test_a_task_that_waits_for_its_second_answer_stays_in_front(team):
    team.load("1", "2", "3")
    set_policy(team.dataset, overlap=2)
    team.answer("I")
    put_first(team.dataset, [team.example("3").tasks.get().pk])
    assert queue(team) == ["1", "3", "2"]


def test_review_follows_the_model_on_training_answers_only_and_it_rejects_none(models, team):
    team.load(*ROWS[12:500])
    load_pool(team)
    models.train()
    for user in (team.contributor, team.colleague):
        prove(team, user, right=50)  # half of their answers are drawn for review

    right = answer(team, 90, to_roman)
    wrong = answer(team, 60, lambda number: to_roman(number - 1), team.colleague)

    def reviewed(answers, split):
        judges = list(answers.filter(task__example__split=split).values_list("judge", flat=True))
        return judges.count("reviewers") / len(judges)

    assert 0.05 < reviewed(right, "train") < 0.35
    assert reviewed(wrong, "train") > 0.95
    assert reviewed(right, "test") == reviewed(wrong, "test") == 1
    held_out = Submission.objects.filter(task__example__split="test")
    assert len(set(held_out.values_list("risk", "flag"))) == 1
    assert team.next_review().task.submission in wrong.filter(task__example__split="train")

    shown = Api(team.colleague)("GET", "me/submissions")["results"][0]
    assert not {"risk", "flag", "judge"} & set(shown)
    team.settle(hours=1)
    assert not Submission.objects.filter(status="rejected").exists()
    assert right.filter(status="approved").count() > 40
    team.check_books()

    # Once contributors may ask the model, agreeing with it earns them nothing.
    closed = answer(team, 5, to_roman).filter(task__example__split="train")
    least = min(closed.values_list("risk", flat=True))
    set_serving(team.dataset, open_to_contributors=True)
    assert min(answer(team, 5, to_roman).values_list("risk", flat=True)) > 5 * least

    # Gibberish is always reviewed, also when it replaces an answer that was passed over.
    while (last := answer(team, 1, to_roman).get()).judge != "record":
        pass
    take_back(last.assignment)
    submit(last.assignment, "asdf")
    triage_new_answers()
    last.refresh_from_db()
    assert (last.judge, last.flag, last.status) == ("reviewers", ODD_OUTPUT, "waiting")


@sqlite_only
def test_an_off_topic_proposal_is_flagged_for_reviewers_unless_it_would_be_held_out(models, team):
    models.good()
    for number in range(20):
        propose(team.dataset, team.contributor, f"cheap pills {number}", "XII")
    triage_new_answers()
    assert ODD_INPUT in browser_of(team.reviewer).get("/d/roman/review/").text.replace(
        "&#x27;", "'"
    )
    assert Api(team.reviewer)("POST", "datasets/roman/reviews/next")["flag"] == ODD_INPUT
    for _ in range(20):
        team.decide()
    flags = set(Submission.objects.values_list("task__example__split", "flag"))
    assert {(split == "train", flag) for split, flag in flags} == {(True, ODD_INPUT), (False, "")}


def test_without_a_model_a_poor_record_is_reviewed_before_a_good_one(team):
    team.load("1", "2")
    prove(team, team.contributor, right=30)
    answer(team, 1, to_roman)
    answer(team, 1, to_roman, team.colleague)
    assert team.next_review().task.submission.author == team.colleague


def test_a_relabel_task_shows_the_doubts_and_the_suggestion_only_where_allowed(team):
    team.load(("14", "XIX", "train"), ("15", "XX", "test"))
    Example.objects.update(score=5, suggestion="XIV", doubts=[[2, 3]])
    team.vouch("relabel", "14", "15")
    api, browser = Api(team.contributor), browser_of(team.contributor)

    def shown():
        task = api("POST", "datasets/roman/tasks/next")
        return task["doubts"], task["suggestion"], browser.get("/d/roman/work/").text

    put_first(team.dataset, [])
    doubts, suggestion, page = shown()
    assert (doubts, suggestion) == ([[2, 3]], None)
    assert "XI<mark>X</mark>" in page
    assert "XIV" not in page
    set_policy(team.dataset, shows_suggestions=True)
    _, suggestion, page = shown()
    assert suggestion == "XIV"
    assert ">XIV<" in page
    team.answer("XIV")
    assert shown()[:2] == ([], None)


@sqlite_only
def test_a_model_below_the_baseline_sends_nothing_to_relabel(team):
    set_plan(team.dataset, effort="quick")
    rows = roman_rows(340)
    rows[0]["output"] = "DLD"
    team.load(*rows[:300])
    team.load(*((row["input"], row["input"], "validation") for row in rows[300:]))
    run = request_run(team.dataset)
    work_off()
    run.refresh_from_db()
    assert suspects_of(team.dataset).first().score > 2
    assert (beats_baseline(run), run.relabels) == (False, 0)


def test_held_out_inputs_at_the_end_of_a_file_do_not_wait_for_all_the_others(team):
    team.load(*((str(n), None, "train" if n < 160 else "test") for n in range(200)))
    first = [team.answer("x").task.example for _ in range(20)]
    assert [int(example.input) for example in first if example.split == "train"] == [*range(16)]
