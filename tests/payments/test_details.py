import pytest

from jobs.models import Mail
from payments.actions.payouts import freeze
from payments.queries.payouts import preview
from tests.payments.moves import PASSWORD, earn, give_details
from tests.team import Api, browser_of


def test_a_change_takes_the_password_and_is_mailed_and_logged(team):
    give_details(team.contributor, "old@example.com")
    api, new = Api(team.contributor), {"method": "other", "address": "Zoë\n0012 3456"}
    refusal = api("PUT", "me/payout-details", {**new, "password": "a guess"}, expect=400)
    assert "not your password" in refusal["error"]["message"]
    for _ in "ab":
        browser_of(team.contributor).post("/earnings/details/", {**new, "password": PASSWORD})
    log = api("GET", "me/payout-details")["results"]
    assert [(row["address"], row["is_current"]) for row in log] == [
        ("Zoë 0012 3456", True),
        ("old@example.com", False),
    ]
    mails = Mail.objects.filter(address=team.contributor.email, subject__contains="payout details")
    assert len(mails) == 2
    assert "0012" not in mails[1].body


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_an_address_that_paypals_file_cannot_hold_is_refused(team):
    give_details(team.contributor)
    for address in ("0012 3456", "=1+1@example.com", f"{'a' * 120}@example.com"):
        body = {"method": "paypal", "address": address, "password": PASSWORD}
        refusal = Api(team.contributor)("PUT", "me/payout-details", body, expect=400)
        assert "PayPal" in refusal["error"]["message"]


def test_an_owner_sees_an_address_only_in_a_payout_where_it_stays_as_it_was_frozen(team):
    give_details(team.contributor, "first@example.com")
    earn(team, team.contributor, "2")
    assert preview(team.dataset).redirected == []
    give_details(team.contributor, "second@example.com")
    assert preview(team.dataset).redirected == [team.contributor]
    owner = browser_of(team.owner)
    assert "second@" not in owner.get("/d/roman/payouts/").text
    assert "second@" not in str(Api(team.owner)("GET", "datasets/roman/payouts/preview"))

    payout = freeze(team.dataset, team.owner)
    give_details(team.contributor, "third@example.com")
    page = owner.get(f"/d/roman/payouts/{payout.pk}/").text
    assert ("second@" in page, "third@" in page) == (True, False)
    assert f"before you send: {team.contributor}" in page
    assert Api(team.colleague)("GET", "me/payouts")["results"] == []
