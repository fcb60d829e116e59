"""The contributor's and the reviewer's pages in real Chromium, without a pointer."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from playwright.sync_api import expect

from curation.actions.datasets import describe_dataset
from curation.models import Dataset
from labeling.models import Assignment, Submission
from tests.services import sqlite_only
from tests.team import browser_of
from trainer.actions import set_plan

pytestmark = sqlite_only
widths = pytest.mark.parametrize("width", [1280, 390])
STATEMENT = (
    "Once upon a time a king had $n$ towers, where $1 \\le n \\le 10^5$, and he loved them all. "
    "Every morning he counted the ways to paint them. Print that number modulo 998244353."
)


@pytest.fixture
def visit(team, site, new_page):
    set_plan(team.dataset, after_changes=0)
    describe_dataset(team.dataset, guidelines="Use **capitals**.")
    site.environment["TEACHSET_SECRET_KEY"] = settings.SECRET_KEY
    site.start()

    def open_as(user, path, width=1280):
        session = browser_of(user).cookies["sessionid"].value
        cookie = {"name": "sessionid", "value": session, "url": site.address}
        return new_page(site.address + path, width, [cookie])

    return open_as


def press(page, *keys, done=None, then=None):
    for key in keys:
        page.keyboard.press(key)
    if then:
        expect(page.locator("#input")).to_have_text(then)
    if done:
        expect(page.locator("#done")).to_contain_text(done)


def check_layout(page):
    """Nothing serious for axe-core, in light and dark, and nothing wider than the screen."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@widths
def test_pairs_are_answered_and_reviewed_by_keyboard(team, visit, width):
    team.load(*"123456789")
    page = visit(team.contributor, "/d/roman/work/", width)
    expect(page.get_by_label("Output")).to_be_focused()
    expect(page.get_by_role("button", name="Submit")).to_be_in_viewport()
    press(page, "X", "Enter", then="2")
    check_layout(page)
    press(page, "ArrowUp", then="1")
    press(page, "Backspace", "I", "Enter", then="2")
    press(page, "Escape", "s", then="3")
    press(page, "Escape", "r", "?", "Enter", then="4", done="Reported")
    for following in "56789":
        press(page, "V", "Enter", then=following)

    page = visit(team.reviewer, "/d/roman/review/", width)
    expect(page.locator(".task")).to_be_focused()
    check_layout(page)
    press(page, "1", then="4", done="Rejected")
    press(page, "u", then="1", done="Undone")
    press(page, "a", then="4", done="Approved")
    press(page, "e", "Home", "I", "Enter", then="5", done="with your edit")
    press(page, "r", "?", "Shift+Enter", then="6", done="Sent back")
    press(page, "g")
    expect(page.get_by_label("6", exact=True)).to_be_focused()
    check_layout(page)
    press(page, "Space", "Enter", done="2 approved, 1 rejected")
    press(page, "u", done="Undone")
    press(page, "ArrowDown", "Space", "Enter", done="1 approved, 2 rejected")
    assert team.pairs() == {"1": "I", "4": "IV", "8": "V"}
    team.check_books()

    for user, path in ((team.contributor, "/my-work/"), (team.owner, "/d/roman/quality/")):
        check_layout(visit(user, path, width))


@widths
def test_a_statement_is_checked_while_it_is_typed_and_the_reviewer_sees_that(team, visit, width):
    Dataset.objects.update(kind="rewrites")
    team.load(STATEMENT)
    page = visit(team.contributor, "/d/roman/work/", width)
    expect(page.get_by_label("Concise version")).to_be_focused()
    expect(page.get_by_role("button", name="Submit")).to_be_in_viewport()
    page.keyboard.type("Count the paintings of $n$ towers,\n$1 \\le n \\le 10^5$.")
    expect(page.locator(".preview math")).to_have_count(2)
    expect(page.locator("#input mark")).to_have_text("998244353")
    expect(page.locator("#checked")).to_contain_text("% of the original")
    check_layout(page)
    press(page, "Tab", "Tab", "Tab", "Tab", "Space")
    expect(page.locator("#input mark")).to_have_count(0)
    press(page, "e", "Control+Enter", done="Submitted")

    page = visit(team.reviewer, "/d/roman/review/", width)
    expect(page.locator(".warnings li")).to_contain_text(["998244353"])
    expect(page.get_by_text("dismissed by the author")).to_be_visible()
    check_layout(page)
    press(page, "e")
    page.keyboard.type(" Modulo 998244353.")
    expect(page.locator(".warnings li")).to_have_count(0)
    press(page, "Control+Enter", done="with your edit")


def test_typed_work_survives_a_reload_a_dropped_connection_and_a_lost_sign_in(team, visit):
    team.contributor.password = make_password("a long pass phrase", hasher=PBKDF2PasswordHasher())
    team.contributor.save()
    team.load("1", "2", "3")
    text = "\nשלום 👩‍💻\n日本"
    page = visit(team.contributor, "/d/roman/work/")
    page.expects_failures = True
    box = page.get_by_label("Output")
    expect(box).to_be_focused()
    press(page, "Shift+Enter")
    page.keyboard.insert_text("שלום 👩‍💻\n")
    composing = {"text": "にほん", "selectionStart": 3, "selectionEnd": 3}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composing)
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    page.keyboard.insert_text("日本")
    page.reload()
    expect(box).to_have_value(text)

    page.context.clear_cookies(name="sessionid")
    press(page, "Enter")
    page.get_by_label("E-mail address").fill(team.contributor.email)
    page.get_by_label("Password").fill("a long pass phrase")
    press(page, "Enter")
    expect(box).to_have_value(text)
    assert not Submission.objects.exists()

    page.context.set_offline(True)
    press(page, "Enter")
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#input")).to_have_text("2")
    expect(box).to_have_value("")

    press(page, "I", "Enter", "Enter", then="3")
    assert list(Submission.objects.order_by("id").values_list("output", flat=True)) == [text, "I"]
    assert Assignment.objects.filter(seconds__gt=0).count() == 2


def test_a_known_input_is_caught_while_it_is_proposed(team, visit):
    team.load(("4", "the secret"))
    page = visit(team.contributor, "/d/roman/propose/")
    expect(page.get_by_label("Input")).to_be_focused()
    press(page, "4")
    expect(page.locator("#known")).to_contain_text("already has")
    assert "the secret" not in page.content()
    press(page, "0")
    expect(page.locator("#known")).to_be_empty()
    press(page, "Enter", "X", "L", "Enter", done="Proposed")
    expect(page.get_by_label("Input")).to_have_value("")
