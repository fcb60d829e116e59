import random
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from curation.models import Membership
from dashboard import curating
from labeling.actions import standing
from labeling.actions.answering import propose, submit
from labeling.actions.appealing import appeal
from labeling.actions.auditing import start_audit
from labeling.actions.claiming import skip
from labeling.actions.policy import set_policy
from labeling.actions.reviewing import review
from labeling.actions.taking_back import take_back
from labeling.actions.undoing import undo_review
from labeling.models import Exemplar, Policy, Standing, Submission
from labeling.queries.audits import latest_findings
from labeling.queries.quality import record_of
from labeling.queries.queue import why_none
from labeling.queries.scorecards import scorecards
from payments.queries import terms_of
from teachset.sample.roman import to_roman
from tests.services import sqlite_only
from tests.team import Api, browser_of, roman_rows


@pytest.fixture(autouse=True)
def seeded():
    random.seed(1)


def load_inputs(team, count):
    team.load(*({"input": str(number), "split": "train"} for number in range(1, count + 1)))


def load_gold(team, count=8):
    inputs = [str(number) for number in range(1001, 1001 + count)]
    team.load(*((text, to_roman(int(text))) for text in inputs))
    team.vouch("gold", *inputs)


def answer_well(team, user=None):
    task = team.next_task(user)
    return submit(task, to_roman(int(task.task.input)))


def review_well(team, user=None):
    while held := team.next_review(user):
        is_right = held.task.output == to_roman(int(held.task.input))
        review(held, "approve" if is_right else "reject", reason="" if is_right else "Wrong.")


def why(team, user, role="contributor"):
    return why_none(team.dataset, user, role).code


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


def test_gold_that_an_audit_finds_wrong_is_relabelled(team):
    load_gold(team, 1)
    start_audit(team.dataset)
    team.decide("reject", team.owner, reason="Wrong.")
    assert not Exemplar.objects.exists()
    assert team.next_task().task.kind == "relabel"


@pytest.mark.parametrize("has_colleague", [True, False])
def test_a_doubted_label_goes_to_its_author_only_if_nobody_else_contributes(team, has_colleague):
    load_inputs(team, 1)
    team.answer("II")
    team.decide()
    if not has_colleague:
        Membership.objects.filter(user=team.colleague).delete()
    team.vouch("relabel", "1")
    assert (team.next_task() is None) == has_colleague


def test_a_label_that_people_agreed_on_can_still_be_doubted(team):
    set_policy(team.dataset, overlap=2)
    load_inputs(team, 1)
    team.answer("II"), team.answer("II", team.colleague)
    team.settle(minutes=2)
    assert (team.example("1").output, team.example("1").is_confirmed) == ("II", False)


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


def test_a_worked_example_stands_beside_the_task_unless_it_is_held_out(team):
    team.load(("4", "four-in-roman", "train"), ("5", "V", "test"), "6")
    team.vouch("worked", "4")
    with pytest.raises(ValidationError, match="held-out"):
        team.vouch("worked", "5")
    assert "four-in-roman" in browser_of(team.contributor).get("/d/roman/work/").text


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


def test_an_audit_covers_every_split_and_needs_two_people_to_call_a_label_wrong(team):
    rows = roman_rows(10, 5)
    rows[0]["output"] = rows[-1]["output"] = "wrong"
    team.load(*rows)
    start_audit(team.dataset, 50)
    slip = team.next_review()
    while slip.task.output == "wrong":
        review(slip, "reject", reason="Wrong.")
        slip = team.next_review()
    review(slip, "reject", reason="A slip.")
    review_well(team)
    findings = latest_findings(team.dataset)
    assert (findings.wrong.count, findings.unconfirmed, team.next_task()) == (3, 3, None)
    review_well(team, team.add("second", "reviewer"))
    audit = Api(team.owner)("GET", "datasets/roman/audit")
    assert audit["error_rate"]["interval"] == pytest.approx([0.028, 0.301], abs=1e-3)
    rates = {split: (share["value"], share["n"]) for split, share in audit["by_split"].items()}
    assert rates == {"train": (0.1, 10), "validation": (0, 5), "test": (0.2, 5)}
    assert {answer_well(team).input for _ in "ab"} == {rows[0]["input"], rows[-1]["input"]}


@pytest.mark.parametrize(
    ("setting", "output", "words"),
    [
        ({"pattern": "[IVX]+"}, "IV!", "does not match the pattern"),
        ({"pattern": "(I|II|V)+(?<!V)x|IV"}, "I" * 200, "pattern"),
        ({"alphabet": "IVX"}, "I V", "may not contain a space"),
        ({"shortest": 2}, " I ", "at least 2 characters"),
        ({"longest": 3}, "IIII", "at most 3 characters"),
    ],
)
@sqlite_only
def test_an_owners_check_holds_on_the_page_the_api_and_in_review(team, setting, output, words):
    Api(team.owner)("PATCH", "datasets/roman/policy", setting)
    team.load("4")
    task, api = team.next_task(), Api(team.contributor)
    body = {"input": "9", "output": output, "action": "submit"}
    assert words in browser_of(team.contributor).post(f"/assignments/{task.pk}/", body).text
    for path in (f"assignments/{task.pk}/submit", "datasets/roman/proposals"):
        assert words in api("POST", path, body, expect=400)["error"]["message"]
    submit(task, "IV")
    with pytest.raises(ValidationError, match=words):
        team.decide(output=output)


@sqlite_only
def test_a_policy_that_cannot_work_is_refused(team):
    api = Api(team.owner)
    for setting, words in [
        ({"pattern": "("}, "regular expression"),
        ({"shortest": 5, "longest": 4}, "fewest"),
        ({"overlap": 9}, "less than or equal to 5"),
        ({"tolerated_error": "nan"}, "number"),
        ({"reasons": "a\n" * 10}, "at most 9"),
    ]:
        assert words in api("PATCH", "datasets/roman/policy", setting, 400)["error"]["message"]
    assert api("GET", "datasets/roman/policy")["shortest"] == 0
