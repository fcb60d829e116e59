from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ValidationError
from django.utils import timezone

from curation.queries.examples import history_of, open_conflicts
from dashboard import curating
from dashboard.pay.checking import discrepancies_in
from labeling.actions.answering import propose, submit
from labeling.actions.claiming import ENDED_BY_A_CLAIM, claim_several, skip
from labeling.actions.reviewing import review
from labeling.models import Assignment


def relabel(team, text):
    return curating.act_on(team.dataset, [team.example(text).pk], "relabel", team.owner)


def test_approval_makes_the_example_and_pays_both_people(team):
    team.load("4")
    team.answer(" IV\n")
    assert team.earnings(team.contributor) == ("0.00", "0.30")
    assert team.pairs() == {}
    team.decide()
    assert team.pairs() == {"4": " IV\n"}
    assert team.earnings(team.contributor) == ("0.30", "0.00")
    assert team.earnings(team.reviewer) == ("0.05", "0.00")


def test_an_edit_is_what_gets_accepted_and_the_contributor_is_still_paid(team):
    team.load("4")
    team.answer("IIII")
    team.decide(output="IV")
    assert team.pairs() == {"4": "IV"}
    assert team.earnings(team.contributor) == ("0.30", "0.00")


def test_a_rejection_needs_a_reason_pays_the_review_and_offers_the_task_to_others(team):
    team.load("4")
    team.answer("VI")
    with pytest.raises(ValidationError, match="reason"):
        team.decide("reject", reason=" ")
    team.decide("reject", reason="That is six.")
    assert team.earnings(team.contributor) == ("0.00", "0.00")
    assert team.earnings(team.reviewer) == ("0.05", "0.00")
    assert team.next_task() is None
    assert team.next_task(team.colleague).task.input == "4"


def test_if_accepting_fails_nobody_is_paid(team, monkeypatch):
    team.load("4")
    team.answer("IV")
    monkeypatch.setattr("curation.actions.changes.commit", lambda change: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        team.decide()
    assert team.earnings(team.contributor) == ("0.00", "0.30")
    assert team.earnings(team.reviewer) == ("0.00", "0.00")


def test_a_repeated_request_changes_nothing_and_a_different_one_is_refused(team):
    team.load("4", "5")
    task = team.next_task()
    assert team.next_task() == task
    assert submit(task, "IV") == submit(task, "IV")
    with pytest.raises(ValidationError, match="already answered"):
        submit(task, "IIII")
    check = team.next_review()
    assert review(check, "approve") == review(check, "approve")
    with pytest.raises(ValidationError, match="already decided"):
        review(check, "reject", reason="No.")
    assert team.earnings(team.contributor) == ("0.30", "0.00")


def test_nobody_reviews_their_own_work(team):
    team.load("4")
    team.answer("IV", team.reviewer)
    assert team.next_review(team.reviewer) is None
    assert team.next_review(team.owner).task.input == "4"


@pytest.mark.parametrize("output", ["", " \n", "a\0b", "\ud83d"])
def test_an_answer_that_cannot_be_stored_is_refused_and_the_task_is_kept(team, output):
    team.load("4")
    task = team.next_task()
    with pytest.raises(ValidationError, match="The answer"):
        submit(task, output)
    assert team.next_task() == task


def test_a_skipped_task_goes_to_someone_else(team):
    team.load("4", "5")
    task = team.next_task()
    long_ago = timezone.now() - timedelta(days=1)
    Assignment.objects.update(claimed_at=long_ago, expires_at=long_ago)
    skip(task)
    assert team.next_task().task.input == "5"
    assert team.next_task(team.colleague).task.input == "4"


def test_a_late_answer_counts_unless_someone_else_has_come_for_work(team):
    team.load("4", "5")
    late, lost = team.next_task(), team.next_task(team.colleague)
    Assignment.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    submit(late, "IV")
    assert team.next_task().task.input == "5"
    with pytest.raises(ValidationError, match="no longer yours"):
        submit(lost, "V")
    team.check_books()


def test_a_proposal_is_reviewed_and_paid_like_an_answer(team):
    first = propose(team.dataset, team.contributor, "9", "IX")
    assert propose(team.dataset, team.contributor, "9", "IX") == first
    team.decide()
    assert team.pairs() == {"9": "IX"}
    assert team.earnings(team.contributor) == ("0.30", "0.00")


def test_an_input_that_is_known_or_waiting_cannot_be_proposed(team):
    team.load(("caf\u00e9", "secret"))
    propose(team.dataset, team.colleague, "9", "IX")
    for known in (" cafe\u0301", "9"):
        with pytest.raises(ValidationError, match="already has that input") as refusal:
            propose(team.dataset, team.contributor, known, "x")
        assert "secret" not in str(refusal.value)


def test_a_correction_comes_first_and_becomes_a_new_revision(team):
    team.load("5", ("4", "VI", "train"))
    assert (relabel(team, "4"), relabel(team, "4")) == (1, 0)
    assert team.next_task().task.current_output == "VI"
    team.answer("IV")
    team.decide()
    assert [revision.output for revision in history_of(team.example("4"))] == ["IV", "VI"]
    assert team.earnings(team.contributor) == ("0.30", "0.00")


def test_already_correct_is_a_paid_answer_that_confirms_the_example(team):
    team.load(("4", "IV", "train"))
    relabel(team, "4")
    team.answer("IV")
    team.decide()
    assert team.example("4").is_confirmed
    assert len(history_of(team.example("4"))) == 1
    assert team.earnings(team.contributor) == ("0.30", "0.00")


def test_a_held_out_label_is_never_shown_to_the_person_who_relabels_it(team):
    team.load(("4", "IV", "test"))
    relabel(team, "4")
    assert team.next_task().task.current_output is None


def test_an_answer_that_was_overtaken_is_paid_and_becomes_a_conflict(team):
    team.load("4", "5")
    team.answer("IIII")
    team.load(("4", "IV"), ("5", "V"))
    team.decide()
    assert team.pairs() == {"4": "IV", "5": "V"}
    assert [conflict.output for conflict in open_conflicts(team.dataset)] == ["IIII"]
    assert team.earnings(team.contributor) == ("0.30", "0.00")
    assert team.next_task() is None


def test_removing_an_input_closes_its_task_and_restoring_it_opens_one(team):
    team.load("4")
    ids = [team.example("4").pk]
    curating.act_on(team.dataset, ids, "remove", team.owner)
    assert team.next_task() is None
    curating.act_on(team.dataset, ids, "restore", team.owner)
    assert team.next_task().task.input == "4"


def test_work_on_an_undone_import_is_paid_but_does_not_bring_it_back(team):
    upload = team.load("4", "5")
    team.answer("IV")
    curating.undo_import(upload, team.owner)
    team.decide()
    assert team.earnings(team.contributor) == ("0.30", "0.00")
    assert team.pairs() == {}
    assert team.next_task() is None
    team.check_counts()


def test_undo_keeps_a_label_that_a_paid_answer_has_confirmed(team):
    team.load("4")
    team.answer("IV")
    upload = team.load(("4", "IV"))
    team.decide()
    curating.undo_import(upload, team.owner)
    assert team.pairs() == {"4": "IV"}
    assert team.next_task() is None


def test_a_correction_to_another_accepted_answer_replaces_the_doubted_one(team):
    team.load(("4", ["IIII", "IV", "iv"], "train"))
    relabel(team, "4")
    team.answer("IV")
    team.decide()
    assert team.example("4").outputs == ["IV", "iv"]


def test_a_rejected_proposal_can_come_back_only_changed(team):
    propose(team.dataset, team.contributor, "9", "XI")
    team.decide("reject", reason="That is eleven.")
    with pytest.raises(ValidationError, match="already rejected"):
        propose(team.dataset, team.contributor, "9", "XI")
    assert propose(team.dataset, team.contributor, "9", "IX").status == "waiting"


def test_one_claim_ends_only_so_many_overdue_leases_the_oldest_first(team):
    team.load(*map(str, range(ENDED_BY_A_CLAIM + 1)))
    first = claim_several(team.dataset, team.contributor, "contributor", ENDED_BY_A_CLAIM)
    last = team.next_task(team.owner)
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        assert team.next_task(team.colleague).task == first[0].task
    assert [*Assignment.objects.filter(state="held").exclude(user=team.colleague)] == [last]
    team.check_books()


def test_a_rejected_answer_is_paid_once_the_same_is_accepted_from_someone_else(team):
    team.load("4")
    wrong = team.add("wrong")
    for author, output in ((team.contributor, "IV"), (wrong, "VI")):
        team.answer(output, author)
        team.decide("reject", reason="No.")
    team.answer("IV", team.colleague)
    team.decide()
    team.settle(days=8)
    earned = [team.earnings(user)[0] for user in (team.contributor, wrong, team.colleague)]
    assert earned == ["0.30", "0.00", "0.30"]
    assert list(discrepancies_in(team.dataset)) == []
