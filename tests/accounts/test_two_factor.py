import io
import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F
from django.test import Client
from django_otp.plugins.otp_static.models import StaticDevice
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts import two_factor
from accounts.actions import hand_over
from accounts.links import set_password_path
from accounts.models import User
from accounts.queries import setup_code
from curation.actions.joining import invite
from tests.accounts.visitors import (
    PASSWORD,
    app_code,
    choose_password,
    is_signed_in,
    sign_in,
    sign_up,
)
from tests.team import Api, browser_of

EMAIL, SECRET = "contributor@example.com", two_factor.new_secret()


@pytest.fixture
def recovery_codes(team):
    hand_over(team.contributor, PASSWORD)
    body = {"secret": SECRET, "code": app_code(SECRET, steps_later=0), "password": PASSWORD}
    codes = Api(team.contributor)("POST", "me/two-factor", body)["recovery_codes"]
    team.contributor.refresh_from_db()
    return codes


def give(browser, code):
    return browser.post("/sign-in/code/", {"code": code})


def wait(**time):
    for kind in (TOTPDevice, StaticDevice):
        earlier = F("throttling_failure_timestamp") - timedelta(**time)
        kind.objects.update(throttling_failure_timestamp=earlier)


def test_turning_it_on_takes_the_password_and_a_code_and_ends_other_sign_ins(team):
    hand_over(team.contributor, PASSWORD)
    here, elsewhere = browser_of(team.contributor), browser_of(team.contributor)
    secret = re.search(r'name="secret" value="(\w+)"', here.get("/account/two-factor/").text)[1]
    form = {"secret": secret, "code": app_code(secret), "password": PASSWORD}
    for mistake in ({"code": "12345"}, {"password": "wrong"}, {"secret": "A"}):
        here.post("/account/two-factor/", form | mistake)
        assert not two_factor.is_on(team.contributor)
        assert is_signed_in(elsewhere)

    assert "recovery codes" in here.post("/account/two-factor/", form).text
    assert is_signed_in(here)
    assert not is_signed_in(elsewhere)


def test_signing_in_takes_a_code_that_works_once(recovery_codes):
    browser, code = Client(), app_code(SECRET)
    browser.post("/sign-in/?next=/earnings/", {"username": EMAIL, "password": PASSWORD})
    assert not is_signed_in(browser)
    assert give(browser, f"{code[:3]} {code[3:]}").url == "/earnings/"
    assert is_signed_in(browser)
    assert "has been used" in give(sign_in(EMAIL), code).text


def test_a_recovery_code_works_once(team, recovery_codes):
    assert give(sign_in(EMAIL), recovery_codes[0].upper()).status_code == 302
    assert "has been used" in give(sign_in(EMAIL), recovery_codes[0]).text
    state = Api(team.contributor)("GET", "me/two-factor")
    assert state == {"is_on": True, "recovery_codes_left": 9}


def test_each_wrong_code_doubles_the_wait_in_every_browser(recovery_codes):
    for _ in range(10):
        wait(hours=1)
        give(sign_in(EMAIL), app_code(SECRET, steps_later=50))
    assert "Try again in 8" in give(sign_in(EMAIL), app_code(SECRET)).text
    wait(minutes=9)
    assert give(sign_in(EMAIL), app_code(SECRET)).status_code == 302


def test_a_code_alone_lets_nobody_in(team, recovery_codes):
    assert give(Client(), app_code(SECRET)).url == "/sign-in/"
    thief = sign_in(EMAIL)
    hand_over(team.contributor, "another pass phrase")
    assert give(thief, app_code(SECRET)).url == "/sign-in/"


def test_no_link_gets_round_it(team, recovery_codes):
    invited, claimant = Client(), Client()
    sign_up(invite(team.dataset).link, EMAIL, invited)
    claimant.post("/setup/", {"code": setup_code(), "email": EMAIL, "password": PASSWORD})
    assert not is_signed_in(claimant)
    assert not is_signed_in(invited)

    team.contributor.refresh_from_db()
    browser = choose_password(set_password_path(team.contributor))
    assert not is_signed_in(browser)
    give(browser, app_code(SECRET))
    assert is_signed_in(browser)


def test_a_stranger_cannot_put_it_on_an_address_that_they_only_typed(team):
    sign_up(invite(team.dataset).link, "new@example.com")
    body = {"secret": SECRET, "code": app_code(SECRET), "password": PASSWORD}
    Api(User.objects.get(email="new@example.com"))("POST", "me/two-factor", body, expect=409)


def test_turning_it_off_takes_the_password_and_a_code(team, recovery_codes):
    api, body = Api(team.contributor), {"code": recovery_codes[0], "password": PASSWORD}
    api("POST", "me/two-factor/off", body | {"password": "wrong"}, expect=400)
    api("POST", "me/two-factor/off", body | {"code": app_code(SECRET, steps_later=50)}, expect=400)
    api("POST", "me/two-factor/off", body, expect=204)
    assert is_signed_in(sign_in(EMAIL))


def test_whoever_runs_the_site_can_turn_it_off(recovery_codes):
    call_command("reset-two-factor", EMAIL, stdout=io.StringIO())
    assert is_signed_in(sign_in(EMAIL))
