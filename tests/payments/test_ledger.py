import itertools
from contextlib import suppress
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import DatabaseError
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labeling.actions.answering import propose, submit
from labeling.actions.claiming import skip
from labeling.actions.reviewing import review
from labeling.models import Assignment
from payments.actions import set_terms
from payments.models import Transfer
from payments.queries import spent_by
from tests.team import Team


def test_the_database_refuses_to_change_or_delete_a_transfer(team):
    team.load("4")
    team.answer("IV")
    team.decide()
    for change in (lambda: Transfer.objects.update(amount=1), Transfer.objects.all().delete):
        with pytest.raises(DatabaseError, match="append-only"):
            change()
    assert Transfer.objects.count() == 2


def test_a_rate_change_leaves_claimed_work_at_its_price(team):
    team.load("4")
    assignment = team.next_task()
    set_terms(team.dataset, rate="9", review_rate="0.07")
    submit(assignment, "IV")
    team.decide()
    assert team.earnings(team.contributor) == ("0.30", "0.00")
    assert team.earnings(team.reviewer) == ("0.07", "0.00")


def test_when_the_budget_runs_out_new_work_pauses_and_reviews_go_on(team):
    team.load("4", "5")
    set_terms(team.dataset, budget="0.60")
    team.answer("IV")
    assert team.next_task() is None
    with pytest.raises(ValidationError, match="budget is used up"):
        propose(team.dataset, team.contributor, "6", "VI")
    set_terms(team.dataset, review_rate="5")
    team.decide()
    assert team.earnings(team.reviewer) == ("0.30", "0.00")  # all that the budget allows
    team.check_books()


def test_a_budget_cannot_fall_below_what_is_promised(team):
    team.load("4")
    team.next_task()
    with pytest.raises(ValidationError, match=r"less than the 0\.35"):
        set_terms(team.dataset, budget="0.34")


STEPS = ["claim", "submit", "propose", "skip", "expire", "approve", "reject", "repeat", "reprice"]
datasets = itertools.count()


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 2)), min_size=15, max_size=30))
def test_whatever_people_do_the_books_balance_and_pay_equals_the_prices(database, tmp_path, steps):
    team = Team(tmp_path, f"d{next(datasets)}")
    team.load(*"abcde")
    set_terms(team.dataset, budget="2")
    assignments = Assignment.objects.filter(task__dataset=team.dataset)
    people, verdicts = [team.contributor, team.reviewer, team.owner], []

    for step, which in steps:
        user = people[which]
        with suppress(ValidationError):
            match step:
                case "claim":
                    team.next_task(user)
                case "submit" if task := team.next_task(user):
                    submit(task, "answer")
                case "skip" if task := team.next_task(user):
                    skip(task)
                case "propose":
                    propose(team.dataset, user, f"new {len(verdicts)}", "answer")
                case "expire":
                    assignments.update(expires_at=timezone.now() - timedelta(seconds=1))
                case "approve" | "reject" if task := team.next_review(people[1 + which % 2]):
                    verdicts.append(review(task, step, reason="because"))
                case "repeat" if verdicts:
                    review(verdicts[-1].assignment, verdicts[-1].decision, reason="because")
                case "reprice":
                    set_terms(team.dataset, rate=f"0.{which}", review_rate=f"0.00{which}")
        team.check_books()

    approved = [each.submission.assignment for each in verdicts if each.decision == "approve"]
    reviews = [each.assignment for each in verdicts]
    assert spent_by(team.dataset) == sum(each.price for each in approved + reviews)
    team.check_counts()
