from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from django.core.exceptions import ValidationError

from payments.actions.adjusting import adjust
from payments.actions.payouts import freeze, mark
from payments.actions.terms import set_terms
from payments.models import Transfer
from tests.payments.moves import csv_rows, earn, holdings, references, take_back
from tests.team import Api, Team, browser_of

BONUS = {
    "email": "Contributor@example.com",
    "kind": "bonus",
    "amount": "2",
    "reason": "=1+1",
    "key": "a",
}


def test_a_bonus_counts_once_and_a_deduction_returns_to_the_budget(team):
    set_terms(team.dataset, budget="3")
    api, route = Api(team.owner), "datasets/roman/adjustments"
    assert api("POST", route, BONUS, expect=201) == api("POST", route, BONUS, expect=201)
    api("POST", route, {**BONUS, "amount": "1"}, expect=409)
    with pytest.raises(ValidationError, match=r"budget has 1\.00 USD left"):
        adjust(team.dataset, team.owner, **{**BONUS, "key": "b"})
    form = {**BONUS, "kind": "deduction", "amount": "1.5", "key": "c"}
    assert (
        "Deduction" in browser_of(team.owner).post("/d/roman/adjustments/", form, follow=True).text
    )
    api("POST", route, {**BONUS, "kind": "correction", "amount": "2.5", "key": "d"}, expect=201)
    assert holdings(team, team.contributor) == ("3.00", "0.00", "0.00")
    assert len(api("GET", route)["results"]) == 3


def test_a_bad_adjustment_is_refused_with_the_cause(team):
    api = Api(team.owner)
    for wrong, message in [
        ({"amount": "-1"}, "not negative"),
        ({"amount": "1,50"}, "with no comma"),
        ({"amount": "1e9"}, "such as 0.30"),
        ({"amount": "9" * 30}, "at most 1,000,000"),
        ({"amount": "0"}, "more than zero"),
        ({"reason": " "}, "reason"),
        ({"reason": "x" * 201}, "at most 200"),
        ({"kind": "work"}, "The kind is"),
        ({"kind": "deduction"}, "Only 0.00 USD can be taken back"),
        ({"email": team.stranger.email}, "Nobody with the address"),
    ]:
        refusal = api("POST", "datasets/roman/adjustments", BONUS | wrong, expect=400)
        assert message in refusal["error"]["message"]
    assert not Transfer.objects.exists()


def test_bad_terms_are_refused_with_the_cause(team):
    api = Api(team.owner)
    for wrong, message in [
        ({"relabel_rate": "-0.1"}, "The relabel rate must be"),
        ({"rate": "10001"}, "at most 10,000"),
        ({"review_days": 0}, "from 1 to 90"),
    ]:
        refusal = api("PATCH", "datasets/roman/terms", {"budget": "5", **wrong}, expect=400)
        assert message in refusal["error"]["message"]
    assert api("GET", "datasets/roman/terms")["budget"] is None


def in_month(month):
    moment = datetime(2026, month, 28, 23, 59, tzinfo=UTC)
    return patch.object(Transfer._meta.get_field("created_at"), "_get_default", lambda: moment)


def test_spending_is_told_by_month_person_and_dataset_and_exported(team, tmp_path):
    other = Team(tmp_path, "other")
    with in_month(1):
        earn(team, team.contributor, "5")
        take_back(team, earn(team, team.contributor, "1"))
        payout = freeze(team.dataset, team.owner, without_details=True)
        mark(payout, team.owner, dict.fromkeys(references(payout), "paid"))
    with in_month(3):
        mark(payout, team.owner, dict.fromkeys(references(payout), "failed"))
        adjust(team.dataset, team.owner, **BONUS)
        earn(other, team.colleague, "0.005")

    api, browser = Api(team.owner), browser_of(other.owner)
    assert api("GET", "datasets/roman/spending")["months"] == [
        {"month": "2026-01", "work": "5.00", "extras": "0.00"},
        {"month": "2026-03", "work": "0.00", "extras": "2.00"},
    ]
    assert [each["earned"] for each in api("GET", "me/spending")] == ["0.005", "7.00"]
    assert Api(team.reviewer)("GET", "me/spending") == []
    assert api("GET", "datasets/roman/balances")["results"][0]["owed"] == "7.00"
    assert "7.00<small>5</small>" in browser.get("/spending/").text
    assert "March 2026: 2.00" in browser.get("/d/roman/spending/").text
    assert [row[:1] + row[3:7] for row in csv_rows(browser.get("/spending/?rows=summary"))[1:]] == [
        ["2026-03", "0.005", "0.00", "0.00", "0.005"],
        ["2026-01", "5.00", "0.00", "5.00", "0.00"],
        ["2026-03", "0.00", "2.00", "-5.00", "7.00"],
    ]
    ledger = csv_rows(api.client.get("/api/v1/datasets/roman/spending/export?rows=ledger"))
    assert len(ledger) == 8
    assert ledger[-1][4:10] == ["bonus", "spending", "owed", "2.00", "USD", "'=1+1"]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_half_a_character_in_a_body_is_refused_before_an_error_can_quote_it(team):
    set_terms(team.dataset, hourly_target="9")
    body = {"most": {"\ud800": "1"}}
    refusal = Api(team.owner)("POST", "datasets/roman/top-ups", body, expect=400)
    assert "lone surrogate" in refusal["error"]["message"]
