"""Many people at once over HTTP, each sending every request twice at the same moment."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.db import IntegrityError, connection

from accounts.actions import issue_token
from labeling.actions import claiming
from labeling.models import Assignment, Submission
from payments.actions import set_terms
from payments.money import format_amount
from payments.queries import spent_by, terms_of
from trainer.actions import set_plan

TASKS = 60


def post_twice(address, token, body=None):
    headers = {"Authorization": f"Bearer {token}"}
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: requests.post(address, json=body, headers=headers), "ab")
    assert {first.status_code, second.status_code} <= {200, 204}, (first.text, second.text)
    answers = [response.json() for response in (first, second) if response.content]
    assert len({answer.get("id") for answer in answers}) <= 1
    return answers[0] if answers else None


@pytest.mark.parametrize("budget", ["none", "7.00"])
def test_no_task_is_held_twice_and_everyone_is_paid_exactly_once(team, site, budget):
    team.load(*map(str, range(TASKS)))
    set_plan(team.dataset, after_changes=0)
    set_terms(team.dataset, budget=budget)
    contributors = [team.add(f"contributor-{number}") for number in range(6)]
    reviewers = [team.add(f"reviewer-{number}", "reviewer") for number in range(3)]
    tokens = {user: issue_token(user)[1] for user in contributors + reviewers}
    site.start()
    api = f"{site.address}/api/v1"
    all_answered = threading.Event()

    def contribute(user):
        inputs = []
        while task := post_twice(f"{api}/datasets/roman/tasks/next", tokens[user]):
            body = {"output": f"answer to {task['input']}"}
            post_twice(f"{api}/assignments/{task['id']}/submit", tokens[user], body)
            inputs.append(task["input"])
        return inputs

    def review(user):
        inputs = []
        while True:
            is_last_look = all_answered.is_set()
            if task := post_twice(f"{api}/datasets/roman/reviews/next", tokens[user]):
                body = {"decision": "approve"}
                post_twice(f"{api}/assignments/{task['id']}/review", tokens[user], body)
                inputs.append(task["input"])
            elif is_last_look:
                return inputs

    with ThreadPoolExecutor(len(tokens)) as pool:
        reviewing = pool.map(review, reviewers)
        try:
            answered = list(pool.map(contribute, contributors))
        finally:
            all_answered.set()
        reviewed = list(reviewing)

    expected = TASKS if budget == "none" else 20
    for work, people, price in ((answered, contributors, 300_000), (reviewed, reviewers, 50_000)):
        times_handed_out = Counter(text for inputs in work for text in inputs)
        assert list(times_handed_out.values()) == [1] * expected
        for user, inputs in zip(people, work, strict=True):
            assert team.earnings(user) == (format_amount(price * len(inputs)), "0.00")
    assert len(team.pairs()) == Submission.objects.count() == expected
    assert spent_by(team.dataset) == 350_000 * expected
    team.check_books()
    team.check_counts()


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_without_the_lock_two_people_do_reach_for_one_task(team, monkeypatch):
    """The control for the test above. The database's own constraint is the last defence."""
    team.load("4", "5")
    both_have_chosen, assign = threading.Barrier(2), claiming.assign

    def assign_together(*arguments):
        both_have_chosen.wait(30)
        return assign(*arguments)

    def claim(user):
        try:
            return team.next_task(user)
        finally:
            connection.close()

    monkeypatch.setattr("payments.actions.reserving.lock_terms", terms_of)
    monkeypatch.setattr(claiming, "assign", assign_together)
    with ThreadPoolExecutor(2) as pool, pytest.raises(IntegrityError, match="one_holder"):
        list(pool.map(claim, [team.contributor, team.colleague]))
    assert Assignment.objects.count() == 1
