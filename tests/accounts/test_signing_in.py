"""Limits on guessing, and on the API."""

from datetime import timedelta
from unittest import mock

import pytest
from axes.models import AccessAttempt
from django.core.cache import caches
from django.db import connection
from django.db.models import F
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext

from accounts.actions import MOST_GUESSES, hand_over
from accounts.links import set_password_path
from tests.accounts.visitors import PASSWORD, choose_password, is_signed_in, sign_in
from tests.processes import ROOT
from tests.team import Api

EMAIL = "contributor@example.com"
HOME, ELSEWHERE = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def person(team):
    hand_over(team.contributor, PASSWORD)
    return team.contributor


def guess(address, times=10, email=EMAIL):
    for number in range(times):
        spelling = email.upper() if number % 2 else email
        headers = {"User-Agent": str(number), "X-Forwarded-For": f"198.51.100.{number}"}
        browser = Client(REMOTE_ADDR=address, headers=headers)
        page = browser.post("/sign-in/", {"username": spelling, "password": "wrong"})
    return page.text


def gets_in(address):
    return is_signed_in(sign_in(EMAIL, browser=Client(REMOTE_ADDR=address)))


def test_ten_wrong_passwords_shut_out_the_guesser_for_a_while_and_nobody_else(person):
    assert "do not match" in guess(ELSEWHERE, times=9)
    assert "Wait 15 minutes" in guess(ELSEWHERE, times=1)
    assert gets_in(HOME)
    assert not gets_in(ELSEWHERE)

    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=14))
    guess(ELSEWHERE)  # which must not make the wait longer
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=2))
    assert gets_in(ELSEWHERE)


def test_a_lockout_does_not_tell_whether_the_account_exists(person):
    assert "Wait 15 minutes" in guess(HOME, email="nobody@example.com")


def test_a_reset_link_lets_in_someone_who_shares_an_address_with_the_guesser(person):
    guess("127.0.0.1")
    assert not gets_in("127.0.0.1")
    assert is_signed_in(choose_password(set_password_path(person)))


def test_the_addresses_of_one_ipv6_network_count_as_one(person):
    guess("2001:db8::1")
    assert not gets_in("2001:db8::2")
    assert gets_in("2001:db8:0:1::1")


def test_one_address_cannot_try_account_after_account(person):
    with mock.patch("accounts.forms.MOST_SIGN_INS", 3):
        pages = [guess(ELSEWHERE, times=1, email=f"{n}@example.com") for n in range(4)]
        assert ["too many attempts" in page for page in pages] == [False, False, False, True]
        assert gets_in(HOME)


def test_wrong_passwords_count_in_another_process(person, site):
    guess("127.0.0.1")
    script = (
        "import django, teachset; django.setup(); from django.test import Client\n"
        f"form = {{'username': {EMAIL!r}, 'password': 'wrong'}}\n"
        "print(Client(SERVER_NAME='localhost').post('/sign-in/', form).text)"
    )
    other = site.python("-c", script, folder=ROOT)
    other.wait()
    assert "Wait 15 minutes" in other.log.read_text()


def test_a_stolen_token_gets_few_guesses_at_the_password(person):
    api, body = Api(person), {"old_password": "wrong", "new_password": "another pass phrase"}
    for _ in range(MOST_GUESSES):
        api("POST", "me/password", body, expect=400)
    refusal = api("POST", "me/password", {**body, "old_password": PASSWORD}, expect=400)
    assert "Try again in an hour" in refusal["error"]["message"]


@pytest.fixture
def clock(database):
    """Three requests a minute for a person and two for an address, 20 seconds into a minute."""
    caches["rate-limits"].clear()
    with (
        override_settings(API_REQUESTS_A_MINUTE={"person": 3, "anonymous": 2}),
        mock.patch("accounts.rate_limits.time") as clock,
    ):
        clock.time.return_value = 620
        yield clock.time


def test_a_person_past_the_limit_is_told_when_to_come_back(team, clock):
    first, second = Api(team.contributor), Api(team.contributor)
    for api in (first, second, first):
        api("GET", "me")
    refused = second.client.get("/api/v1/me")
    assert (refused.status_code, refused["Retry-After"]) == (429, "40")
    assert refused.json()["error"]["code"] == "too_many_requests"
    Api(team.colleague)("GET", "me")

    clock.return_value += 40
    first("GET", "me")


def test_requests_without_a_valid_token_are_limited_by_address(team, clock):
    wrong = Client(headers={"Authorization": "Bearer wrong"})
    assert [c.get("/api/v1/me").status_code for c in (Client(), wrong, wrong)] == [401, 401, 429]
    assert Client().get("/api/v1/schema").status_code == 429
    assert Client(REMOTE_ADDR=ELSEWHERE).get("/api/v1/me").status_code == 401
    Api(team.contributor)("GET", "me")  # from the same address


def test_counting_a_request_takes_no_query(team):
    api = Api(team.contributor)
    with CaptureQueriesContext(connection) as queries:
        api("GET", "me")
    assert len(queries) == 1  # for the token
