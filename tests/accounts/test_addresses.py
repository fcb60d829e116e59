"""An account belongs to whoever can read the mail to its address."""

import io
import time

import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import call_command
from django.test import Client, override_settings

from accounts.actions import MOST_LINKS, hand_over
from accounts.forms import ChangePasswordForm
from accounts.links import set_password_path
from accounts.models import User
from curation.actions.datasets import describe_dataset
from curation.actions.joining import invite
from payments.actions.details import set_details
from payments.actions.payouts import freeze
from payments.queries.payouts import details_log, details_of
from tests.accounts.visitors import (
    PASSWORD,
    ask_for_reset,
    choose_password,
    is_signed_in,
    link_in,
    role_of,
    sign_up,
)
from tests.outbox import sent_mail
from tests.payments.moves import earn
from tests.team import Api, browser_of

NEW = "new@example.com"


@pytest.fixture
def mail_server(team):
    with override_settings(SENDS_MAIL=True):
        yield


@pytest.fixture
def newcomer(team):
    """The browser of someone who has typed an address that may not be theirs."""
    browser = Client()
    sign_up(invite(team.dataset).link, NEW, browser)
    return browser


def add_as_reviewer(team, expect=200):
    body = {"email": NEW, "role": "reviewer"}
    return Api(team.owner)("POST", "datasets/roman/members", body, expect)


def test_an_address_that_an_owner_added_cannot_be_claimed_by_signing_up(team):
    describe_dataset(team.dataset, is_open=True)
    invitation = invite(team.dataset, is_single_use=True)
    for link in ("/join/roman/", invitation.link):
        assert "already has an account" in sign_up(link, "OWNER@example.com").text
    assert not User.objects.get(email="owner@example.com").has_usable_password()
    assert Client().get(invitation.link).status_code == 200


def test_a_role_goes_to_the_holder_of_the_address_and_not_to_who_typed_it(team, newcomer):
    strangers_api = Api(User.objects.get(email=NEW))
    assert "has not confirmed" in add_as_reviewer(team, expect=409)["error"]["message"]
    assert role_of(team, NEW) == "contributor"
    ask_for_reset(NEW)
    holder = choose_password(link_in(*sent_mail()))
    add_as_reviewer(team)
    assert holder.get("/d/roman/examples/").status_code == 200
    assert not is_signed_in(newcomer)
    strangers_api("GET", "me", expect=401)


def test_adduser_takes_an_unconfirmed_account_from_whoever_made_it(team, newcomer):
    call_command("adduser", NEW, dataset="roman", role="owner", stdout=(said := io.StringIO()))
    assert User.objects.get(email=NEW).check_password(said.getvalue().split()[-1])
    assert role_of(team, NEW) == "owner"
    assert not is_signed_in(newcomer)


def test_with_mail_signing_up_tells_nothing_about_who_has_an_account(team, mail_server):
    invitation = invite(team.dataset)

    def answer(email):
        page = sign_up(invitation.link, email).text
        return page.partition("</h1>")[2].replace(email, "")

    assert answer(team.owner.email) == answer(NEW)
    assert not User.objects.filter(email=NEW).exists()
    to_owner, to_newcomer = sent_mail()
    assert "already has an account" in to_owner.body
    assert "token" not in to_owner.body

    link, browser = link_in(to_newcomer), Client()
    assert sign_up(f"{link}x", NEW).status_code == 400
    assert "Welcome" in sign_up(link, "another@example.com", browser).text
    assert is_signed_in(browser)
    assert User.objects.get(email=NEW).is_confirmed
    assert "already has an account" in sign_up(link, NEW).text


def test_confirming_takes_both_the_mail_and_the_password(team, newcomer):
    newcomer.post("/account/confirm/")
    link = link_in(*sent_mail())
    assert "/sign-in/" in Client().get(link).url
    assert browser_of(team.stranger).get(link).status_code == 400
    add_as_reviewer(team, expect=409)
    assert "Your address is confirmed" in newcomer.get(link, follow=True).text
    add_as_reviewer(team)


def test_on_a_site_with_mail_only_the_newcomer_gets_their_link(team, mail_server):
    assert add_as_reviewer(team)["welcome_link"] is None
    [mail] = sent_mail()
    assert (mail.to, mail.subject) == ([NEW], "You are now reviewer of “roman” on Teachset")
    assert is_signed_in(choose_password(link_in(mail)))


def test_asking_for_a_reset_tells_nothing_about_who_has_an_account(team, mail_server):
    def answers(email):
        pages = [ask_for_reset(email) for _ in range(MOST_LINKS + 1)]
        notes = [page.text.partition("</h1>")[2].replace(email, "") for page in pages]
        assert "on its way" in notes[0]
        assert "Try again in an hour" in notes[-1]
        return notes

    assert answers(team.owner.email) == answers("nobody@example.com")
    assert [mail.to for mail in sent_mail()] == [[team.owner.email]] * MOST_LINKS


def test_a_reset_link_names_the_site_and_works_once_and_for_an_hour(team, monkeypatch):
    hand_over(team.owner, PASSWORD)
    with override_settings(SITE_URL="http://testserver"):
        page = ask_for_reset(team.owner.email, headers={"Host": "localhost:1234"})
    assert "waits with whoever runs this site" in page.text
    link = link_in(*sent_mail())
    assert link.startswith("http://testserver/")
    with monkeypatch.context() as later:
        later.setattr(time, "time", lambda now=time.time: now() + 3601)
        assert not is_signed_in(choose_password(link))
    assert not is_signed_in(choose_password(link, "short"))
    assert is_signed_in(choose_password(link))
    assert not is_signed_in(choose_password(link))


def test_a_strangers_payout_details_do_not_stay_on_a_reclaimed_account(team, newcomer):
    form = {"method": "paypal", "address": "thief@example.com", "password": PASSWORD}
    newcomer.post("/earnings/details/", form)
    user = User.objects.get(email=NEW)
    earn(team, user, "2")
    payout = freeze(team.dataset, team.owner)

    holder = choose_password(set_password_path(user), PASSWORD)
    assert not details_log(user)
    for page in ("/earnings/details/", "/earnings/", "/account/data/"):
        assert b"thief" not in holder.get(page).getvalue()
    assert [line["address"] for line in Api(user)("GET", "me/payouts")["results"]] == [None]
    assert "thief" in browser_of(team.owner).get(f"/d/roman/payouts/{payout.pk}/").text

    holder.post("/earnings/details/", form | {"address": NEW})
    user.refresh_from_db()
    assert is_signed_in(choose_password(set_password_path(user)))
    assert details_of(user).address == NEW  # a confirmed account keeps them


def test_a_request_that_began_before_the_account_was_reclaimed_leaves_nothing(team, newcomer):
    stranger = User.objects.get(email=NEW)  # as their request has loaded it
    hand_over(User.objects.get(email=NEW), "the holder's own")
    passwords = {"old_password": PASSWORD, "new_password1": "a" * 20, "new_password2": "a" * 20}
    change = ChangePasswordForm(stranger, passwords)
    assert change.is_valid()
    with pytest.raises(PermissionDenied):
        change.save()
    with pytest.raises(PermissionDenied):
        set_details(stranger, method="other", address="thief", password=PASSWORD)
    assert not details_log(stranger)
    assert User.objects.get(email=NEW).check_password("the holder's own")
