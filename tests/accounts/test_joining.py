from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection
from django.http import Http404
from django.test import Client
from django.utils import timezone

from accounts.models import User
from curation.actions import joining
from curation.actions.datasets import describe_dataset
from curation.actions.members import add_member
from curation.models import Invitation
from tests.accounts.visitors import PASSWORD, role_of, sign_up
from tests.team import Api, browser_of


def invite(team, **options):
    return Api(team.owner)("POST", "datasets/roman/invitations", options, expect=201)


def accept(user, invitation, expect=200):
    return Api(user)("POST", f"invitations/{invitation['code']}/accept", expect=expect)


def test_a_newcomer_signs_up_by_an_invitation_and_is_signed_in_with_its_role(team):
    browser = Client()
    page = sign_up(invite(team, role="reviewer")["link"], "New@example.com", browser)
    assert "Welcome to roman" in page.text
    assert browser.get("/d/roman/examples/").status_code == 200
    assert not team.dataset.memberships.get(user__email="new@example.com").is_self_joined


def test_someone_with_an_account_signs_in_and_returns_to_the_invitation(team):
    team.stranger.set_password(PASSWORD)
    team.stranger.save()
    browser, path = Client(), f"/invitation/{invite(team)['code']}/"
    assert f"/sign-in/?next={path}" in browser.get(path).text
    form = {"username": team.stranger.email, "password": PASSWORD}
    assert "signed in as stranger" in browser.post(f"/sign-in/?next={path}", form, follow=True).text
    assert role_of(team, team.stranger.email) is None
    browser.post(path)
    assert role_of(team, team.stranger.email) == "contributor"
    assert browser.get("/sign-in/?next=https://example.com/").url == "/"


def test_a_used_revoked_or_expired_link_makes_no_account(team):
    used, revoked, expired = invite(team, is_single_use=True), invite(team), invite(team)
    accept(team.stranger, used)
    Api(team.owner)("DELETE", f"datasets/roman/invitations/{revoked['id']}", expect=204)
    Invitation.objects.filter(pk=expired["id"]).update(expires_at=timezone.now())
    for invitation in (used, revoked, expired):
        assert "Ask for a new one" in sign_up(invitation["link"], "new@example.com").text
    assert not User.objects.filter(email="new@example.com").exists()
    assert Api(team.owner)("GET", "datasets/roman/invitations")["results"] == []
    Api(team.owner)("POST", "datasets/roman/invitations", {"days": 10**12}, expect=400)


def test_a_link_for_one_person_lets_in_one_of_many_who_come_at_once(team):
    code, start = invite(team, is_single_use=True)["code"], Barrier(6)

    def come(number):
        start.wait()
        try:
            email = f"racer{number}@example.com"
            joining.sign_up(joining.accept_invitation, code, email=email, password=PASSWORD)
        except Http404:
            pass
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(come, range(6)))
    assert role_of(team, User.objects.get(email__startswith="racer").email) == "contributor"


def test_an_invitation_raises_a_role_but_never_lowers_one(team):
    invitation = invite(team, role="reviewer", is_single_use=True)
    assert accept(team.owner, invitation)["role"] == "owner"
    assert accept(team.contributor, invitation)["role"] == "reviewer"


def test_sign_up_is_closed_until_the_owner_opens_it(team):
    describe_dataset(team.dataset, guidelines="Write **capitals**.")
    assert sign_up("/join/roman/", "new@example.com").status_code == 404
    assert "/join/" not in Client().get("/sign-in/").text
    browser_of(team.owner).post("/d/roman/sign-up/", {"open": ""})
    assert "/join/" in Client().get("/sign-in/").text
    page = Client().get("/join/", follow=True).text
    assert "<strong>capitals</strong>" in page
    assert "@example.com" not in page
    sign_up("/join/roman/", "new@example.com")
    member = team.dataset.memberships.get(user__email="new@example.com")
    assert (member.role, member.is_self_joined) == ("contributor", True)
    Api(team.owner)("PATCH", "datasets/roman", {"is_open": False})
    Api(team.stranger)("POST", "open-datasets/roman/join", expect=404)


def test_an_owners_choice_makes_someone_who_joined_by_themselves_a_chosen_member(team):
    describe_dataset(team.dataset, is_open=True)
    [listed] = Api(team.stranger)("GET", "open-datasets")["results"]
    Api(team.stranger)("POST", f"open-datasets/{listed['slug']}/join")
    assert not add_member(team.dataset, team.stranger.email).is_self_joined


def test_a_removed_member_needs_a_new_invitation(team):
    describe_dataset(team.dataset, is_open=True)
    theirs, another = invite(team), invite(team)
    accept(team.stranger, theirs)
    member = team.dataset.memberships.get(user=team.stranger)
    page = browser_of(team.owner).post(f"/d/roman/people/{member.pk}/remove/", follow=True)
    assert "links that they knew no longer work" in page.text
    assert sign_up(theirs["link"], "alias@example.com").status_code == 404
    accept(team.stranger, another, expect=403)
    Api(team.stranger)("POST", "open-datasets/roman/join", expect=403)
    assert accept(team.stranger, invite(team))["role"] == "contributor"


def test_an_owner_who_is_demoted_cannot_use_the_links_that_they_have_seen(team):
    seen = invite(team, role="owner")
    member = add_member(team.dataset, team.colleague.email, "owner")
    Api(team.owner)("PATCH", f"datasets/roman/members/{member.pk}", {"role": "reviewer"})
    accept(team.colleague, seen, expect=404)
    assert role_of(team, team.colleague.email) == "reviewer"


def test_a_flood_of_sign_ups_is_stopped(team, monkeypatch):
    monkeypatch.setattr(joining, "MOST_SIGN_UPS", 2)
    link = invite(team)["link"]
    assert "already has an account" in sign_up(link, team.owner.email).text
    assert "Welcome" in sign_up(link, "first@example.com").text
    assert "Too many people" in sign_up(link, "second@example.com").text
