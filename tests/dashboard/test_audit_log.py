from unittest import mock

import pytest
from django.db import IntegrityError

from curation.actions.joining import invite
from curation.models import Entry
from payments.actions import set_terms
from payments.queries import terms_of
from tests.accounts.visitors import sign_up
from tests.payments.moves import earn, give_details
from tests.team import Api, browser_of

OWNER, CONTRIBUTOR = "owner@example.com", "contributor@example.com"


def latest(team, topic, count):
    entries = Api(team.owner)("GET", f"datasets/roman/log?topic={topic}&limit={count}")["results"]
    return [(entry["author"], entry["subject"], entry["text"]) for entry in reversed(entries)]


def test_roles_are_logged_with_who_changed_them(team):
    api, browser, new = Api(team.owner), browser_of(team.owner), "new@example.com"
    sign_up(invite(team.dataset).link, new)
    member = team.dataset.memberships.get(user__email=new)
    api("PATCH", f"datasets/roman/members/{member.pk}", {"role": "reviewer"})
    api("PATCH", f"datasets/roman/members/{member.pk}", {"role": "reviewer"})
    browser.post(f"/d/roman/people/{member.pk}/remove/")
    browser.post("/d/roman/sign-up/", {"open": ""})
    assert latest(team, "role", 6) == [
        (None, "colleague@example.com", "Added as contributor"),
        (None, None, "Invitation 1 made, as contributor"),
        (new, new, "Became contributor by invitation 1"),
        (OWNER, new, "Role changed from contributor to reviewer"),
        (OWNER, new, "Removed as reviewer"),
        (OWNER, None, "Sign-up opened"),
    ]
    assert "Removed as reviewer" in browser.get("/d/roman/settings/log/").text
    assert "Removed as reviewer" not in browser.get("/d/roman/settings/log/?topic=rate").text


def test_rates_are_logged_before_and_after_and_a_refused_change_is_not(team):
    Api(team.owner)("PATCH", "datasets/roman/terms", {"rate": "0.40", "review_rate": "0.05"})
    browser_of(team.owner).post("/d/roman/settings/pay/", {"budget": "10"})
    Api(team.owner)("PATCH", "datasets/roman/terms", {"rate": "1", "budget": "x"}, expect=400)
    assert latest(team, "rate", 2) == [
        (OWNER, None, "Rate changed from 0.30 to 0.40"),
        (OWNER, None, "Budget changed from none to 10.00"),
    ]


def test_payouts_and_their_details_are_logged_without_the_address(team):
    api = Api(team.owner)
    earn(team, team.contributor, "2")
    give_details(team.contributor)
    bonus = {"email": CONTRIBUTOR, "kind": "bonus", "amount": "1", "reason": "Thanks", "key": "1"}
    api("POST", "datasets/roman/adjustments", bonus, expect=201)
    api("POST", "datasets/roman/payouts", expect=201)
    results = {f"payout-1-{team.contributor.pk}": "paid"}
    api("POST", "datasets/roman/payouts/1/lines", {"results": results})
    assert latest(team, "payout", 10) == [
        (CONTRIBUTOR, CONTRIBUTOR, "Payout details changed"),
        (OWNER, CONTRIBUTOR, "Bonus of 1.00 USD"),
        (OWNER, CONTRIBUTOR, "Payout 1 frozen: 3.00 USD for 1 person"),
        (OWNER, CONTRIBUTOR, "Payout 1 paid: 3.00 USD for 1 person"),
    ]


def test_a_change_that_cannot_be_logged_is_not_made(team):
    with mock.patch.object(Entry, "save", side_effect=MemoryError), pytest.raises(MemoryError):
        set_terms(team.dataset, rate="9")
    assert terms_of(team.dataset).rate == 300_000


def test_the_database_refuses_to_change_the_log(team):
    for change in (lambda: Entry.objects.update(text=""), Entry.objects.all().delete):
        with pytest.raises(IntegrityError, match="append-only"):
            change()
