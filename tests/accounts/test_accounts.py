import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from accounts.models import User
from accounts.queries import setup_code
from curation.actions.members import add_member, remove_member
from tests.team import Api, browser_of

OWNER = {"email": "First@Example.com", "password": "a long pass phrase"}


def test_only_the_setup_code_makes_an_owner_and_only_once(database):
    assert setup_code() not in Client().get("/", follow=True).text
    assert "not the setup code" in Client().post("/setup/", {**OWNER, "code": "guess"}).text
    assert not User.objects.exists()
    Client().post("/setup/", {**OWNER, "code": setup_code()})
    Client().post("/setup/", {**OWNER, "email": "second@example.com", "code": setup_code()})
    assert list(User.objects.values_list("email", "is_site_owner")) == [("first@example.com", True)]
    form = {"username": "FIRST@example.com", "password": OWNER["password"]}
    assert Client().post("/sign-in/", form).status_code == 302


def test_a_revoked_token_stops_working(team):
    api = Api(team.contributor)
    [token] = api("GET", "me/tokens")["results"]
    assert "token" not in token
    Api(team.colleague)("DELETE", f"me/tokens/{token['key']}", expect=404)
    api("DELETE", f"me/tokens/{token['key']}", expect=204)
    assert api("GET", "me", expect=401)["error"]["code"] == "not_authenticated"


def test_only_the_owner_of_the_site_gets_a_way_into_a_newcomers_account(team):
    def link_for(email):
        body = {"email": email, "role": "contributor"}
        return Api(team.owner)("POST", "datasets/roman/members", body)["welcome_link"]

    assert link_for("new@example.com") is None
    User.objects.filter(pk=team.owner.pk).update(is_site_owner=True)
    assert "new_password1" in Client().get(link_for("new@example.com"), follow=True).text
    team.stranger.set_password("their own")
    team.stranger.save()
    assert link_for("stranger@example.com") is None


def test_adding_a_member_again_keeps_their_role(team):
    assert add_member(team.dataset, team.reviewer.email).role == "reviewer"


def test_a_dataset_keeps_an_owner(team):
    with pytest.raises(ValidationError, match="needs an owner"):
        add_member(team.dataset, team.owner.email, "reviewer")
    with pytest.raises(ValidationError, match="needs an owner"):
        remove_member(team.dataset.memberships.get(user=team.owner))


def test_a_removed_member_keeps_their_earnings_and_can_do_no_more(team):
    team.load("4", "5")
    team.answer("IV")
    held = team.next_task()
    remove_member(team.dataset.memberships.get(user=team.contributor))
    team.decide()
    Api(team.contributor)("POST", f"assignments/{held.pk}/submit", {"output": "V"}, expect=404)
    assert "0.30" in browser_of(team.contributor).get("/earnings/").text
