"""Against a provider on loopback."""

import pytest
from django.test import Client, override_settings

from accounts import two_factor
from accounts.actions import hand_over
from accounts.links import set_password_path
from accounts.models import User
from curation.actions.joining import invite
from teachset.outside import openid_settings
from tests.accounts.provider import CLIENT, SECRET, Provider, new_key
from tests.accounts.visitors import PASSWORD, app_code, choose_password, is_signed_in, sign_up


def settings_for(url):
    given = {"URL": url, "CLIENT_ID": CLIENT, "SECRET": SECRET, "NAME": "Example ID"}
    return openid_settings({f"TEACHSET_OPENID_{name}": value for name, value in given.items()})


@pytest.fixture(scope="module")
def server():
    with Provider() as server:
        yield server
        server.shutdown()


@pytest.fixture
def provider(team, server):
    with override_settings(OPENID=settings_for(server.url)):
        yield server


@pytest.fixture
def come_as(provider):
    def come(email, then="/earnings/", key=None, profile=None, **claims):
        browser, address = Client(), {"email": email, "email_verified": True} if email else {}
        there = browser.get("/sign-in/openid/", {"next": then}).url
        browser.arrival = browser.get(provider.sign_in(there, address | claims, key, profile))
        return browser

    return come


def test_it_is_off_unless_it_is_set_up(team):
    assert "Sign in with" not in Client().get("/sign-in/").text
    assert Client().get("/sign-in/openid/").status_code == 404
    with pytest.raises(SystemExit, match="https"):
        settings_for("http://id.example.com")


def test_a_member_is_found_by_address_once_and_then_by_identity(team, come_as):
    welcome_link = set_password_path(team.reviewer)
    assert "Sign in with Example ID" in Client().get("/sign-in/").text
    browser = come_as("Reviewer@example.com")
    assert browser.arrival.url == "/earnings/"
    assert browser.get("/d/roman/examples/").status_code == 200
    assert not is_signed_in(choose_password(welcome_link))

    assert "reviewer@example.com" in come_as("owner@example.com").get("/account/").text
    assert come_as("reviewer@example.com", sub="2").arrival.status_code == 403


def test_a_newcomer_gets_an_account_without_a_role(come_as):
    browser = come_as("new@example.com", then="https://elsewhere.example.com/")
    assert browser.arrival.url == "/"
    assert is_signed_in(browser)
    assert browser.get("/d/roman/").status_code == 404


def test_an_address_that_the_provider_does_not_vouch_for_opens_nothing(come_as):
    assert not is_signed_in(come_as("owner@example.com", email_verified=False))


def test_a_stranger_who_typed_the_address_loses_the_account(team, come_as):
    stranger = Client()
    sign_up(invite(team.dataset).link, "new@example.com", stranger)
    assert is_signed_in(come_as("new@example.com"))
    assert not is_signed_in(stranger)
    assert User.objects.get(email="new@example.com").is_confirmed


def test_the_second_factor_is_still_asked_for(team, come_as):
    hand_over(team.owner, PASSWORD)
    secret = two_factor.new_secret()
    two_factor.turn_on(team.owner, secret=secret, code=app_code(secret), password=PASSWORD)
    browser = come_as("owner@example.com")
    assert browser.arrival.url == "/sign-in/code/"
    assert not is_signed_in(browser)


def test_a_provider_may_give_the_address_apart_from_the_token(come_as):
    profile = {"sub": "1", "email": "owner@example.com", "email_verified": True}
    assert not is_signed_in(come_as(None, profile=profile | {"sub": "2"}))
    assert "owner@example.com" in come_as(None, profile=profile).get("/account/").text


def test_a_token_that_is_forged_stale_or_for_another_site_opens_nothing(come_as):
    flaws = {"key": new_key(), "exp": 1, "aud": "other", "iss": "https://other", "nonce": "other"}
    for name, value in flaws.items():
        browser = come_as("owner@example.com", **{name: value})
        assert "did not work" in browser.arrival.text, name
        assert not is_signed_in(browser)


def test_the_way_back_works_only_in_the_browser_that_left_and_with_its_code(provider):
    browser, other = Client(), Client()
    claims = {"email": "owner@example.com", "email_verified": True}
    address = provider.sign_in(browser.get("/sign-in/openid/").url, claims)
    assert "did not work" in other.get(address).text
    assert "did not work" in browser.get(address.replace("code=", "code=x")).text
    assert not is_signed_in(other)
    assert not is_signed_in(browser)
