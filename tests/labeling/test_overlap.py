import pytest

from curation.models import Membership
from labeling.actions.answering import submit
from labeling.actions.policy import set_policy
from labeling.actions.taking_back import take_back
from labeling.actions.undoing import undo_review
from labeling.queries.scorecards import scorecards
from payments.queries import terms_of
from tests.labeling.moves import review_well
from tests.team import Api


def test_agreement_accepts_and_pays_without_a_review(team):
    set_policy(team.dataset, overlap=2)
    team.load("4")
    team.answer("IV")
    assert team.next_task() is None
    assert "IV" not in Api(team.colleague)("POST", "datasets/roman/tasks/next").values()
    team.answer(" IV", team.colleague)
    team.settle(minutes=2)
    assert (team.pairs(), team.next_review()) == ({"4": "IV"}, None)
    assert team.earnings(team.contributor) == team.earnings(team.colleague) == ("0.30", "0.00")
    assert terms_of(team.dataset).committed == 600_000


def test_disagreement_goes_to_a_reviewer_who_gave_neither_answer(team):
    set_policy(team.dataset, overlap=2)
    team.load("4")
    team.answer("VI"), team.answer("IV", team.reviewer)
    team.settle(minutes=2)
    assert team.next_review() is None
    assert Api(team.owner)("POST", "datasets/roman/reviews/next")["other_answers"] == ["IV"]
    review_well(team, team.owner)
    assert team.pairs() == {"4": "IV"}
    assert team.earnings(team.contributor) == ("0.00", "0.00")
    assert team.next_task(team.colleague) is None


def test_a_third_person_is_asked_only_to_break_a_tie_and_the_outvoted_one_is_paid(team):
    set_policy(team.dataset, overlap=3)
    team.load("4", "5")
    team.answer("IV"), team.answer("L")
    team.answer("IV", team.colleague), team.answer("V", team.colleague)
    assert team.answer("V", team.reviewer).input == "5"
    team.settle(minutes=2)
    assert team.pairs() == {"4": "IV", "5": "V"}
    assert team.earnings(team.contributor) == ("0.60", "0.00")
    [card] = scorecards(team.dataset, [team.standing(team.contributor)])
    assert (card.agreement.count, card.agreement.n, card.acceptance.value) == (1, 2, 0.5)


def test_an_overlapping_answer_can_be_taken_back_while_another_person_holds_the_task(team):
    set_policy(team.dataset, overlap=2)
    team.load("4")
    first = team.answer("VI").assignment
    second = team.next_task(team.colleague)
    take_back(first)
    submit(second, "IV")
    team.settle(minutes=2)
    submit(first, "IV")
    team.settle(minutes=2)
    assert team.pairs() == {"4": "IV"}
    team.check_books()


@pytest.mark.parametrize("cause", ["deadline", "setting"])
def test_an_answer_that_nobody_joins_goes_to_a_reviewer(team, cause):
    set_policy(team.dataset, overlap=2)
    team.load("4")
    team.answer("IV")
    team.settle(days=8) if cause == "deadline" else set_policy(team.dataset, overlap=1)
    assert team.next_task(team.colleague) is None
    team.decide()
    assert (team.pairs(), team.earnings(team.contributor)) == ({"4": "IV"}, ("0.30", "0.00"))


def test_an_answer_is_not_paid_early_when_its_agreement_falls_apart(team):
    set_policy(team.dataset, overlap=3)
    team.load("4")
    team.answer("junk")
    second = team.answer("junk", team.colleague).assignment
    take_back(second)
    submit(second, "IV")
    team.settle(days=1)
    assert (team.earnings(team.contributor), team.next_review()) == (("0.00", "0.30"), None)


@pytest.mark.parametrize("undone", [1, 2])
def test_strangers_who_agree_are_reviewed_and_their_label_stays_while_one_is_approved(team, undone):
    Membership.objects.filter(role="contributor").update(is_self_joined=True)
    set_policy(team.dataset, overlap=2, qualification=0)
    team.load("4")
    team.answer("x"), team.answer("x", team.colleague)
    team.settle(minutes=2)
    for verdict in [team.decide(), team.decide()][:undone]:
        undo_review(verdict.assignment)
    assert team.pairs() == ({"4": "x"} if undone == 1 else {})
