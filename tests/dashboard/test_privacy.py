import json

import pytest
from django.apps import apps
from django.test import override_settings

from accounts import two_factor
from accounts.actions import request_password_reset
from curation.actions.joining import invite
from jobs.models import Mail
from payments.actions.payouts import freeze, mark
from payments.models import Transfer
from tests.accounts.visitors import app_code, is_signed_in, sign_in, sign_up
from tests.outbox import deliver
from tests.payments.moves import PASSWORD, earn, give_details, holdings, references
from tests.team import Api, browser_of

NAME = "leaver"
EMAIL = f"{NAME}@example.com"


@pytest.fixture
def leaver(team):
    """Has one accepted example, for which they have been paid."""
    user = team.add(NAME)
    give_details(user)
    team.load("4", "5")
    team.answer("IV", user)
    team.decide()
    team.payout = freeze(team.dataset, team.owner, minimum="0.10")
    mark(team.payout, team.owner, dict.fromkeys(references(team.payout), "paid"))
    return user


def close(user, expect=204, **body):
    return Api(user)("POST", "me/close", {"password": PASSWORD, **body}, expect)


def everything_stored():
    return str([list(model.objects.values_list()) for model in apps.get_models()])


def test_a_person_downloads_their_own_work_and_money_and_nobody_elses(team, leaver):
    team.answer("V", team.colleague)
    file = browser_of(leaver).get("/account/data/").getvalue().decode()
    rows = {row.pop("record"): row for row in map(json.loads, file.splitlines())}
    assert rows["account"]["email"] == EMAIL
    assert (rows["submission"]["input"], rows["submission"]["output"]) == ("4", "IV")
    assert (rows["payout"]["amount"], rows["payout"]["address"]) == ("0.30", f"paypal-{EMAIL}")
    assert rows["log entry"]["dataset"] == "roman"
    for foreign in ("colleague", "reviewer@", '"V"', leaver.password):
        assert foreign not in file
    assert '"IV"' in Api(leaver).client.get("/api/v1/me/data").getvalue().decode()


def test_closing_keeps_the_examples_and_the_books_and_the_name_nowhere(team, leaver, tmp_path):
    with override_settings(MAIL_FOLDER=tmp_path / "mail"):
        deliver()
        request_password_reset(team.add("other").email)
        deliver()
        request_password_reset(EMAIL)
        sign_in(EMAIL, "a wrong password")
        api, browser = Api(leaver), browser_of(leaver)
        assert NAME in everything_stored()
        page = browser_of(leaver).post("/account/close/", {"password": PASSWORD}, follow=True)

    assert "Your account is closed" in page.text
    assert NAME not in everything_stored()
    [mail] = (tmp_path / "mail").iterdir()
    assert "other@example.com" in mail.read_text()
    assert not is_signed_in(browser)
    api("GET", "me", expect=401)
    [row] = team.rows(contributors="email")
    assert (row.output, row.contributor) == ("IV", f"{leaver.pseudonym}@closed.invalid")
    assert holdings(team, leaver) == ("0.00", "0.00", "0.30")

    mark(team.payout, team.owner, dict.fromkeys(references(team.payout), "failed"))
    assert not Mail.objects.exists()
    assert "Welcome" in sign_up(invite(team.dataset).link, EMAIL).text


def test_money_that_is_owed_goes_only_if_the_person_names_the_amount(team, leaver):
    earn(team, leaver, "1.25")
    for give_up in ("", "1.00"):
        assert "owed 1.25 USD" in close(leaver, 409, give_up=give_up)["error"]["message"]
    assert "To give up 1.25 USD" in browser_of(leaver).get("/account/close/").text
    close(leaver, give_up="1.25")
    assert holdings(team, leaver) == ("0.00", "0.00", "0.30")
    assert Transfer.objects.last().memo == "Given up on closing the account"
    team.check_books()


def test_an_account_stays_open_while_its_pay_is_undecided_or_on_its_way(team, leaver):
    team.answer("V", leaver)
    assert "0.30 USD waits for review" in close(leaver, 409)["error"]["message"]
    team.decide()
    freeze(team.dataset, team.owner, minimum="0.10")
    assert "0.30 USD is in a payout" in close(leaver, 409)["error"]["message"]


def test_closing_takes_the_password_and_the_second_factor(leaver):
    secret = two_factor.new_secret()
    codes = two_factor.turn_on(leaver, secret=secret, code=app_code(secret), password=PASSWORD)
    close(leaver, 400, password="wrong", code=codes[0])
    close(leaver, 400, code=app_code(secret, steps_later=50))
    close(leaver, code=codes[0])
    assert not two_factor.is_on(leaver)


def test_the_only_owner_cannot_leave_and_loses_nothing_by_trying(team):
    give_details(team.owner)
    earn(team, team.owner, "1")
    assert "only owner of roman" in close(team.owner, 409, give_up="1")["error"]["message"]
    assert holdings(team, team.owner) == ("1.00", "0.00", "0.00")
