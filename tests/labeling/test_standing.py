from datetime import timedelta

import pytest
from django.utils import timezone

from curation.models import Membership
from labeling.actions import standing
from labeling.actions.policy import set_policy
from labeling.actions.reviewing import review
from labeling.models import Standing, Submission
from labeling.queries.quality import record_of
from payments.queries import terms_of
from tests.labeling.moves import answer_well, load_gold, load_inputs, review_well, why
from tests.services import sqlite_only


@pytest.mark.parametrize("overlap", [1, 2])
def test_a_stranger_waits_for_the_review_of_their_first_answers(team, overlap):
    Membership.objects.filter(role="contributor").update(is_self_joined=True)
    set_policy(team.dataset, overlap=overlap)
    load_inputs(team, 7)
    for _ in range(5):
        team.answer("x")
    assert (team.next_task(), why(team, team.contributor)) == (None, "qualifying")
    review_well(team)
    assert (team.pairs(), why(team, team.contributor)) == ({}, "paused")
    assert team.earnings(team.contributor) == ("0.00", "0.00")


@pytest.mark.parametrize(("edit", "is_right"), [("I", True), ("II", False)])
def test_only_an_edit_that_changes_the_answer_counts_against_it(team, edit, is_right):
    load_inputs(team, 1)
    team.answer("I ")
    team.decide(output=edit)
    assert record_of(team.standing(team.contributor)) == [is_right]


def test_someone_whom_an_owner_adds_is_no_longer_a_stranger(team):
    Membership.objects.filter(user=team.contributor).update(is_self_joined=True)
    load_inputs(team, 1)
    team.answer("I")
    assert team.standing(team.contributor).is_stranger
    team.add("contributor")
    assert not team.standing(team.contributor).is_stranger


def test_a_reviewer_who_approves_everything_is_paused_and_their_approvals_are_checked(team):
    load_inputs(team, 60)
    for _ in range(60):
        team.answer("wrong")
    load_gold(team, 40)
    set_policy(team.dataset, qualification=0, gold_percent=50, least_accuracy=90)
    while held := team.next_review():
        review(held, "approve")
    assert why(team, team.reviewer, "reviewer") == "paused"
    approved = Submission.objects.filter(reviews__isnull=False)
    assert approved.filter(status="waiting").count() > approved.count() / 2
    assert len(team.pairs()) == 40 + approved.filter(status="approved").count()
    team.check_counts()


@sqlite_only
def test_a_newcomer_may_have_a_hundred_answers_waiting(team):
    load_inputs(team, 102)
    for _ in range(100):
        team.answer("x")
    assert (team.next_task(), why(team, team.contributor)) == (None, "waiting")
    team.decide()
    assert team.next_task() is not None


@pytest.fixture
def proven(team):
    set_policy(team.dataset, proven_after=10, tolerated_error=3)
    load_inputs(team, 70)
    for _ in range(10):
        assert answer_well(team).judge == "reviewers"
    review_well(team)
    assert team.standing(team.contributor).level == "proven"
    return team


def test_when_the_proven_turn_bad_their_unreviewed_work_leaves_the_dataset(proven):
    team = proven
    for _ in range(50):
        team.answer("wrong")
    team.settle(hours=1)
    assert 20 < list(team.pairs().values()).count("wrong") < 45
    review_well(team)
    assert why(team, team.contributor) == "paused"
    assert "wrong" not in team.pairs().values()
    assert team.earnings(team.contributor) == ("3.00", "0.00")
    assert team.next_task(team.colleague).task.input == "11"
    team.check_books()
    team.check_counts()


def test_nobody_learns_that_an_answer_is_outside_the_sample_while_they_can_take_it_back(proven):
    Standing.objects.update(review_share=0)
    last = answer_well(proven)
    proven.settle(minutes=10)
    assert last.input not in proven.pairs()
    answer_well(proven)
    proven.settle(minutes=12)
    assert last.input in proven.pairs()


def test_held_out_answers_are_always_reviewed(team):
    team.load({"input": "4", "split": "test"})
    team.next_task()
    Standing.objects.update(review_share=0)
    assert team.answer("IV").judge == "reviewers"


def test_the_review_deadline_stands_still_during_a_pause(team):
    team.load("4")
    team.answer("IV")
    standing.pause(team.dataset, team.contributor, "contributor", "Let us talk.")
    team.settle(days=30)
    ago = timezone.now() - timedelta(days=30)
    Standing.objects.update(paused_at=ago)
    Submission.objects.update(due_at=ago + timedelta(days=2))
    standing.resume(team.dataset, team.contributor, "contributor")
    team.settle(days=1)
    assert team.earnings(team.contributor) == ("0.00", "0.30")
    team.settle(days=3)
    assert team.earnings(team.contributor) == ("0.30", "0.00")


def test_spam_is_rejected_at_once_with_no_review_to_pay(team):
    load_inputs(team, 3)
    for _ in range(3):
        team.answer("x")
    team.next_review()
    assert standing.reject_as_spam(team.dataset, team.contributor, team.owner) == 3
    team.settle(days=8)
    assert (team.next_review(), terms_of(team.dataset).committed) == (None, 0)
    assert team.next_task(team.colleague).task.input == "1"
