"""Taking back, sending back, reporting, appealing and undoing."""

import pytest
from django.core.exceptions import ValidationError

from curation.queries.examples import history_of, open_conflicts
from dashboard import curating
from labeling.actions.answering import propose, submit
from labeling.actions.appealing import appeal
from labeling.actions.claiming import claim_several, skip
from labeling.actions.policy import set_policy
from labeling.actions.reporting import decide_report, report_input
from labeling.actions.reviewing import review
from labeling.actions.taking_back import take_back
from labeling.actions.undoing import undo_review
from labeling.queries.backlog import backlog_of, open_reports
from payments.actions.terms import set_terms
from payments.queries import terms_of


def test_an_answer_that_is_taken_back_is_replaced_and_reviewed_once(team):
    team.load("4", "5")
    answer = team.answer("VI").assignment
    stale = team.next_review()
    take_back(answer)
    take_back(answer)
    assert team.earnings(team.contributor) == ("0.00", "0.00")
    with pytest.raises(ValidationError, match="no longer yours"):
        review(stale, "reject", reason="Six.")
    assert team.next_task().revised.output == "VI"
    team.answer("IV")
    team.decide()
    assert (team.pairs(), team.next_review()) == ({"4": "IV"}, None)
    assert terms_of(team.dataset).committed == 350_000
    team.check_books()


def test_only_the_last_answer_can_be_taken_back_and_only_until_it_is_reviewed(team):
    team.load("4", "5")
    first, last = team.answer("IV").assignment, team.answer("V").assignment
    with pytest.raises(ValidationError, match="last answer"):
        take_back(first)
    team.decide(), team.decide()
    with pytest.raises(ValidationError, match="already been reviewed"):
        take_back(last)


def test_an_answer_that_is_taken_back_and_skipped_frees_its_task_and_its_money(team):
    team.load("4")
    answer = team.answer("VI").assignment
    take_back(answer)
    skip(answer)
    assert terms_of(team.dataset).committed == 0
    assert team.next_task(team.colleague).task.input == "4"


@pytest.mark.parametrize("is_proposal", [False, True])
def test_work_that_is_sent_back_comes_first_and_is_paid_once_fixed(team, is_proposal):
    team.load("4", "5")
    propose(team.dataset, team.contributor, "9", "x") if is_proposal else team.answer("x")
    team.decide("return", reason="Use capitals.")
    task = team.next_task()
    assert (task.task.input, task.revised.reason) == ("9" if is_proposal else "4", "Use capitals.")
    with pytest.raises(ValidationError, match="was sent back"):
        submit(task, "x")
    submit(task, "X")
    assert team.next_review().task.submission.sent_back.seen == "x"
    team.decide()
    assert team.pairs() == {task.task.input: "X"}
    assert team.earnings(team.contributor) == ("0.30", "0.00")
    assert team.earnings(team.reviewer) == ("0.10", "0.00")
    team.check_books()


def test_a_reported_input_waits_for_a_reviewer_who_keeps_it_or_removes_it(team):
    team.load("4", "junk")
    for _ in range(2):
        report_input(team.next_task(), "Not a number.")
    assert team.next_task(team.colleague) is None
    assert backlog_of(team.dataset)["reports"].count == 2
    for report in open_reports(team.dataset):
        decide_report(report, team.reviewer, remove=report.task.input == "junk")
    assert team.example("junk").status == "removed"
    assert team.next_task() is None
    assert team.answer("IV", team.colleague).input == "4"
    assert team.next_task(team.colleague) is None


def test_an_appeal_goes_to_another_person_and_pays_when_won(team):
    team.load("4")
    submission = team.answer("IV", team.add("author", "reviewer"))
    team.decide("reject", reason="No.")
    appeal(submission, "Four is IV.")
    appeal(submission, "Four is IV.")
    assert team.next_review() is team.next_review(submission.author) is None
    team.decide(user=team.owner)
    assert team.pairs() == {"4": "IV"}
    assert team.earnings(submission.author) == ("0.30", "0.00")
    assert team.next_task(team.colleague) is None
    team.check_books()


def test_a_lost_appeal_is_final_and_so_is_a_rejection_once_its_time_is_over(team):
    team.load("4", "5")
    appealed, late = team.answer("VI"), team.answer("L")
    team.decide("reject", reason="No."), team.decide("reject", reason="No.")
    appeal(appealed, "Please.")
    team.decide("reject", team.owner, reason="It is six.")
    with pytest.raises(ValidationError, match="already appealed"):
        appeal(appealed, "Please, again.")
    assert terms_of(team.dataset).committed == 600_000 + 150_000
    team.settle(days=8)
    assert terms_of(team.dataset).committed == 150_000
    with pytest.raises(ValidationError, match="time to appeal"):
        appeal(late, "Please.")


def test_when_the_budget_is_out_an_owner_can_still_decide_an_appeal(team):
    set_terms(team.dataset, budget="0.35")
    team.load("4")
    submission = team.answer("IV")
    team.decide("reject", reason="No.")
    appeal(submission, "Four is IV.")
    assert team.next_review(team.add("second", "reviewer")) is None
    assert team.decide(user=team.owner).assignment.price == 0
    assert team.earnings(team.contributor) == ("0.30", "0.00")


@pytest.mark.parametrize("kind", ["answer", "relabel", "propose", "overtaken"])
def test_undoing_an_approval_takes_back_the_example_and_both_payments(team, kind):
    if kind == "propose":
        propose(team.dataset, team.contributor, "4", "IIII")
    else:
        team.load(("4", "VI", "train") if kind == "relabel" else "4")
        curating.act_on(team.dataset, [team.example("4").pk], "relabel", team.owner)
        team.answer("IIII")
    if kind == "overtaken":
        team.load(("4", "IV"))
    before = team.pairs()
    decided = team.decide().assignment
    undo_review(decided)
    undo_review(decided)
    assert (team.pairs(), open_conflicts(team.dataset).count()) == (before, 0)
    assert team.earnings(team.contributor) == ("0.00", "0.30")
    assert team.earnings(team.reviewer) == ("0.00", "0.00")
    assert team.next_task(team.colleague) is None

    team.decide(output="IV")
    assert (team.pairs(), open_conflicts(team.dataset).count()) == ({"4": "IV"}, 0)
    assert team.earnings(team.contributor) == ("0.30", "0.00")
    assert team.earnings(team.reviewer) == ("0.05", "0.00")
    team.check_books()
    team.check_counts()


def test_an_undo_leaves_a_later_edit_of_the_example_alone(team):
    team.load("4")
    team.answer("IIII")
    decided = team.decide().assignment
    curating.edit(team.example("4"), team.owner, output="IV", reason="Shorter")
    undo_review(decided)
    assert history_of(team.example("4"))[0].output == "IV"


@pytest.mark.parametrize("decision", ["reject", "return"])
def test_a_refusal_can_be_undone_until_its_author_has_acted_on_it(team, decision):
    team.load("4")
    submission = team.answer("IV")
    decided = team.decide(decision, reason="No.").assignment
    undo_review(decided)
    assert team.next_task() is team.next_task(team.colleague) is None
    assert team.earnings(team.contributor) == ("0.00", "0.30")
    team.decide(decision, reason="No.")
    appeal(submission, "It is right.") if decision == "reject" else team.answer("iv")
    with pytest.raises(ValidationError, match="acted on"):
        undo_review(decided)


def test_several_approvals_come_from_different_people_and_one_rejection_decides(team):
    set_policy(team.dataset, reviews=2)
    team.load("4", "5")
    team.answer("IIII"), team.answer("L")
    assert terms_of(team.dataset).committed == 2 * 400_000
    team.decide(output="IV"), team.decide()
    assert (team.pairs(), team.next_review()) == ({}, None)
    assert team.next_review(team.owner).task.output == "IV"
    team.decide(user=team.owner), team.decide("reject", team.owner, reason="Fifty.")
    assert team.pairs() == {"4": "IV"}
    assert team.earnings(team.reviewer) == team.earnings(team.owner) == ("0.10", "0.00")
    team.check_books()


def test_two_reviewers_pages_share_no_item(team):
    team.load(*"12345")
    for _ in range(5):
        team.answer("x")
    pages = [claim_several(team.dataset, who, "reviewer", 3) for who in (team.reviewer, team.owner)]
    assert [[held.task.input for held in page] for page in pages] == [list("123"), list("45")]


def test_work_that_nobody_reviews_in_time_is_paid_but_not_accepted(team):
    team.load("4")
    team.answer("VI")
    team.settle(days=6)
    assert team.earnings(team.contributor) == ("0.00", "0.30")
    team.settle(days=8)
    assert (team.earnings(team.contributor), team.pairs()) == (("0.30", "0.00"), {})
    team.decide("reject", reason="Six.")
    assert team.earnings(team.contributor) == ("0.30", "0.00")
    team.check_books()


def test_needing_fewer_approvals_accepts_what_has_enough(team):
    set_policy(team.dataset, reviews=2)
    team.load("4")
    team.answer("IV")
    team.decide()
    set_policy(team.dataset, reviews=1)
    assert (team.pairs(), team.next_review(team.owner)) == ({"4": "IV"}, None)
    assert terms_of(team.dataset).committed == 350_000


def test_a_reviewer_cannot_hand_in_the_answer_that_they_rejected(team):
    team.load("4")
    team.answer("IV")
    team.decide("reject", reason="No.")
    assert team.next_task(team.reviewer) is None


def test_an_approved_proposal_closes_the_task_that_an_import_opened_for_its_input(team):
    propose(team.dataset, team.contributor, "4", "IV")
    team.load("4")
    team.decide()
    assert team.next_task(team.colleague) is None


def test_a_proposal_that_was_taken_back_can_be_proposed_again(team):
    take_back(propose(team.dataset, team.contributor, "4", "IV").assignment)
    propose(team.dataset, team.contributor, "4", "IV")
    team.decide()
    assert team.pairs() == {"4": "IV"}


def test_a_report_outlasts_a_lost_appeal_about_the_same_input(team):
    team.load("junk")
    submission = team.answer("x")
    team.decide("reject", reason="No.")
    appeal(submission, "Why not?")
    report_input(team.next_task(team.colleague), "Not a number.")
    team.decide("reject", team.owner, reason="No.")
    assert len(open_reports(team.dataset)) == 1


def test_a_proposal_whose_approval_is_undone_cannot_be_proposed_by_another(team):
    propose(team.dataset, team.contributor, "4", "IV")
    undo_review(team.decide().assignment)
    with pytest.raises(ValidationError, match="already has that input"):
        propose(team.dataset, team.colleague, "4", "IV")
