from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from labeling.actions.answering import propose, submit
from labeling.actions.appealing import appeal
from labeling.actions.settling import settle_due
from labeling.actions.standing import reject_as_spam
from labeling.actions.undoing import undo_review
from payments.actions.payouts import freeze, mark
from payments.actions.terms import set_terms
from tests.payments.moves import csv_rows, references
from tests.team import Api, browser_of


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as clock:
        yield clock


@pytest.fixture
def work(team, clock):
    team.load("=4", *map(str, range(20)))

    def work(user, seconds=180, decision="approve"):
        assignment = team.next_task(user)
        clock.shift(seconds)
        output = f"wrong {assignment.pk}" if decision == "reject" else "answer"
        submission = submit(assignment, output, seconds=seconds)
        if decision:
            team.decide(decision, reason="Because.")
        return submission

    return work


def fairness(team):
    return Api(team.owner)("GET", "datasets/roman/fairness")


def top_ups(team, body=None):
    given = Api(team.owner)("POST", "datasets/roman/top-ups", body)
    return {each["email"].partition("@")[0]: each["amount"] for each in given}


def test_thirty_cents_in_three_minutes_is_six_an_hour_and_rejected_work_lowers_it(team, work):
    hours = Api(team.contributor)
    work(team.contributor)
    assert hours("GET", "datasets/roman/hours")["hourly_rate"] == "6.00"
    work(team.contributor, decision="reject")
    work(team.contributor, decision=None)
    assert hours("GET", "datasets/roman/hours")["hourly_rate"] == "3.00"
    assert fairness(team)["people"][0]["hourly_rate"] == "3.00"
    assert "3.00" in browser_of(team.contributor).get("/earnings/").text


def test_the_suggested_price_reaches_the_target_at_the_middle_persons_pace(team, work):
    set_terms(team.dataset, hourly_target="12")
    for decision in ("approve", "approve", "approve", "reject"):
        work(team.contributor, 180, decision)
    for _ in range(3):
        assert fairness(team)["kinds"][0]["suggested"] is None
        work(team.colleague, 1500)
        work(team.owner, 60)
    assert fairness(team)["kinds"][0]["suggested"] == "0.80"  # 240 seconds for each paid answer

    browser = browser_of(team.owner)
    assert 'name="rate" value="0.80"' in browser.get("/d/roman/fairness/").text
    browser.post("/d/roman/settings/pay/", {"rate": "0.80"})
    terms = Api(team.owner)("GET", "datasets/roman/terms")
    assert (terms["rate"], terms["review_rate"]) == ("0.80", "0.05")


def test_a_top_up_is_paid_once_and_neither_for_spam_nor_for_dawdling(team, work):
    set_terms(team.dataset, hourly_target="12")
    spammer = team.add("spammer")
    work(team.contributor)
    work(team.owner)
    work(team.colleague, 1700)
    work(spammer, decision="reject")
    work(spammer, decision=None)
    team.settle(days=8)  # which pays for one of them
    work(spammer, decision=None)
    reject_as_spam(team.dataset, spammer, team.owner)
    assert spammer.email not in str(fairness(team))

    form = {"id": f"0.10 {team.owner.email}"}
    browser_of(team.owner).post("/d/roman/fairness/top-ups/", form)
    assert top_ups(team) == {"contributor": "0.30", "owner": "0.20", "colleague": "1.50"}
    assert top_ups(team) == top_ups(team, {"most": {team.contributor.email: "9"}}) == {}
    assert Api(team.contributor)("GET", "datasets/roman/hours")["hourly_rate"] == "12.00"
    team.check_books()


def test_proposals_count_for_no_more_time_than_has_passed(team, clock):
    for input in "abc":
        last = propose(team.dataset, team.contributor, input, "answer", seconds=1500)
        clock.shift(60)
    assert last.assignment.seconds == pytest.approx(60, abs=30)


def test_rejected_work_is_not_paid_both_by_a_top_up_and_by_an_appeal(team, work, clock):
    set_terms(team.dataset, hourly_target="6")
    appealed = work(team.contributor, decision="reject")
    work(team.colleague, decision="reject")
    assert top_ups(team) == {}
    appeal(appealed, "It is right.")
    team.decide(user=team.owner)
    clock.shift(timedelta(days=8))
    settle_due()
    assert top_ups(team) == {"colleague": "0.30"}
    assert team.earnings(team.contributor) == team.earnings(team.colleague) == ("0.30", "0.00")


def test_the_statement_traces_each_amount_to_its_task_and_its_payout(team, work):
    set_terms(team.dataset, rate="0.305")
    first = work(team.contributor)
    payout = freeze(team.dataset, team.owner, minimum="0.10", without_details=True)
    [line] = references(payout)
    mark(payout, team.owner, {line: "paid"})
    second = work(team.contributor)
    undo_review(second.reviews.get().assignment)

    browser = browser_of(team.contributor)
    rows = csv_rows(Api(team.contributor).client.get("/api/v1/me/statement"))
    assert rows == csv_rows(browser.get("/earnings/?format=csv"))
    assert [row[3:4] + row[5:10] + row[11:] for row in rows[1:]] == [
        ["Work", str(first.assignment_id), "'=4", "0.305", "0.00", "0.305", line, "paid"],
        ["Payout frozen", "", "", "0.00", "0.30", "0.005", line, "paid"],
        ["Work", str(second.assignment_id), "0", "0.305", "0.00", "0.31", "", ""],
        ["Reversal", str(second.assignment_id), "0", "-0.305", "0.00", "0.005", "", ""],
    ]
    page = browser.get(f"/earnings/?before={rows[2][0]}").text
    assert ("=4" in page, "Reversal" in page) == (True, False)
    assert "=4" in browser_of(team.reviewer).get("/earnings/").text


def test_the_cost_of_an_accepted_example_counts_reviews_of_rejected_work_too(team, work):
    team.load(("imported", "answer"))
    for decision in ("approve", "approve", "reject"):
        work(team.contributor, decision=decision)
    spending = Api(team.owner)("GET", "datasets/roman/spending")
    assert (spending["accepted"], spending["per_example"]) == (2, "0.375")
    assert spending["reserved"] == "0.30"
