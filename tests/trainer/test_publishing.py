"""The results page, its JSON and its badge."""

from xml.etree import ElementTree

from django.test import Client

from tests.services import sqlite_only
from tests.team import browser_of
from tests.trainer.conftest import ROWS

ADDRESSES = ("/results/roman/", "/api/v1/results/roman", "/results/roman/badge.svg")


def statuses(client):
    return {client.get(address).status_code for address in ADDRESSES}


@sqlite_only
def test_results_are_seen_by_outsiders_only_while_the_owner_has_them_public(models):
    team = models.team
    outsiders = [Client(), browser_of(team.contributor), browser_of(team.stranger)]
    assert [statuses(client) for client in outsiders] == [{404}] * 3
    assert "preview" in browser_of(team.reviewer).get(ADDRESSES[0]).text
    models.call("PATCH", "publication", {"is_public": True})
    assert [statuses(client) for client in outsiders] == [{200}] * 3
    assert "no model yet" in Client().get(ADDRESSES[2]).text
    browser_of(team.owner).post("/d/roman/settings/publishing/", {"mail": "never"})
    assert statuses(Client()) == {404}


def test_results_are_the_served_models_and_show_examples_and_people_only_by_choice(models):
    team, good = models.team, models.good()
    models.weak()
    team.load(("<b>4000", None, "train"))
    team.answer("MMMM")
    team.decide()
    models.call("PATCH", "publication", {"is_public": True})

    page, data, badge = (Client().get(address) for address in ADDRESSES)
    figure = f"{100 * good.result['test']['accuracy']:.1f}%"
    assert ElementTree.fromstring(badge.content).get("aria-label") == f"test accuracy: {figure}"
    assert figure in page.text
    assert good.snapshot.digest in page.text
    results = data.json()
    assert (results["served"]["test"], results["size"]["train"]) == (good.result["test"], 13)
    assert [run["run"] for run in results["runs"]] == [2, 1]
    chosen = (ROWS[0]["output"], team.contributor.pseudonym)
    assert not [secret for secret in chosen if secret in page.text + data.text]

    models.call("PATCH", "publication", {"shows_examples": True, "shows_people": True})
    page, data = (Client().get(address) for address in ADDRESSES[:2])
    assert all(secret in page.text and secret in data.text for secret in chosen)
    assert [each["input"] for each in data.json()["examples"]] == [r["input"] for r in ROWS[:10]]
    assert "@example.com" not in page.text + data.text
