import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from dashboard import curating
from labeling.actions.answering import propose
from labeling.actions.appealing import appeal
from labeling.actions.claiming import skip
from labeling.actions.policy import set_policy
from labeling.actions.taking_back import take_back
from labeling.models import Exemplar, Policy
from labeling.queries.scorecards import scorecards
from teachset.sample.roman import to_roman
from tests.labeling.moves import answer_well, load_gold, load_inputs, why
from tests.team import Api, browser_of


def test_the_qualification_cannot_be_skipped_through(team):
    load_gold(team), load_inputs(team, 3)
    for _ in range(3):
        skip(team.next_task())
    with pytest.raises(ValidationError, match="only 3"):
        skip(team.next_task())


def test_taking_back_a_wrong_answer_to_gold_mends_the_pay_but_not_the_record(team):
    load_gold(team), load_inputs(team, 3)
    for _ in range(5):
        answer_well(team)
    Policy.objects.update_or_create(dataset=team.dataset, defaults={"gold_percent": 100})
    take_back(team.answer("x").assignment)
    answer_well(team)
    team.settle(hours=1)
    [card] = scorecards(team.dataset, [team.standing(team.contributor)])
    assert (card.gold.count, card.gold.n, team.earnings(team.contributor)[0]) == (5, 6, "1.80")


def test_gold_looks_like_any_task_is_paid_like_one_and_qualifies(team):
    load_gold(team), load_inputs(team, 3)
    set_policy(team.dataset, gold_percent=0)
    api, seen = Api(team.contributor), []
    for _ in range(6):
        task = api("POST", "datasets/roman/tasks/next")
        body = {"output": to_roman(int(task["input"]))}
        answer = api("POST", f"assignments/{task['id']}/submit", body)
        varying = ("id", "assignment", "input", "output", "expires_at")
        seen.append([{k: v for k, v in one.items() if k not in varying} for one in (task, answer)])
        assert (int(task["input"]) > 1000) == (len(seen) <= 5)
    assert seen == seen[:1] * 6
    assert team.standing(team.contributor).is_qualified
    team.settle(hours=1)
    assert team.earnings(team.contributor) == ("1.50", "0.30")
    assert len(team.pairs()) == 8
    team.check_books()


def test_failing_the_qualification_pauses_and_a_won_appeal_lifts_that(team):
    load_gold(team), load_inputs(team, 3)
    odd = [team.answer("IIII"), team.answer("IIII")]
    for _ in range(3):
        answer_well(team)
    assert (team.next_task(), why(team, team.contributor)) == (None, "paused")
    with pytest.raises(ValidationError, match="paused"):
        propose(team.dataset, team.contributor, "9", "IX")
    team.settle(hours=1)
    assert (
        f">{to_roman(int(odd[0].input))}<" not in browser_of(team.contributor).get("/my-work/").text
    )
    appeal(odd[0], "Clocks write it so.")
    team.decide(user=team.owner)
    assert team.next_task() is not None
    assert team.example(odd[0].input).output != "IIII"


def test_only_owners_choose_gold_and_it_is_never_shown_for_relabeling(team):
    load_gold(team, 1)
    ids = [team.example("1001").pk]
    with pytest.raises(PermissionDenied):
        curating.act_on(team.dataset, ids, "plain", team.reviewer)
    assert curating.act_on(team.dataset, ids, "relabel", team.owner) == 0


def test_a_relabel_in_hand_is_not_given_out_again_once_its_example_is_gold(team):
    team.load(("4", "IV", "train"))
    team.vouch("relabel", "4")
    held = team.next_task()
    team.vouch("gold", "4")
    skip(held)
    assert team.next_task(team.colleague) is None


@pytest.mark.parametrize(("editor", "is_kept"), [("owner", True), ("reviewer", False)])
def test_gold_is_only_what_an_owner_has_vouched_for(team, editor, is_kept):
    load_gold(team, 1)
    curating.edit(team.example("1001"), getattr(team, editor), output="IM", reason="Shorter")
    assert Exemplar.objects.exists() == is_kept


def test_a_worked_example_stands_beside_the_task_unless_it_is_held_out(team):
    team.load(("4", "four-in-roman", "train"), ("5", "V", "test"), "6")
    team.vouch("worked", "4")
    with pytest.raises(ValidationError, match="held-out"):
        team.vouch("worked", "5")
    assert "four-in-roman" in browser_of(team.contributor).get("/d/roman/work/").text
