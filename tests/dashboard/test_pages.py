import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.actions.datasets import describe_dataset
from curation.actions.snapshots import name_version
from curation.queries.examples import examples_of
from dashboard import curating
from labeling.actions.answering import propose
from tests.services import sqlite_only
from tests.team import Api, browser_of, work_off

PAGES = """
    / /earnings/ /account/ /new/ @ @work/ @propose/ @review/ @examples/ @examples/?cursor=last
    @examples/?q=script&tag=t&split=train @examples/1/ @conflicts/ @imports/ @imports/1/ @export/
    @versions/ @versions/compare/?old=v0 @health/ @runs/ @settings/ @settings/people/ @settings/pay/
    @settings/training/ /my-work/ @quality/ @settings/quality/ @review/grid/ @suspects/
    /api/v1/datasets/roman/examples /api/v1/datasets/roman/conflicts /api/v1/datasets/roman/imports
    /api/v1/datasets/roman/members /api/v1/me/submissions /api/v1/me/transfers
""".replace("@", "/d/roman/").split()  # fmt: skip
HOSTILE = "<script>alert(1)</script>"


def grow(team, rounds):
    """More of everything that a page lists."""
    for number in rounds:
        text = f"{HOSTILE} {number}"
        team.load(
            (text, HOSTILE, "train"), (text, f"{HOSTILE}!"), *(text + "?" * n for n in (1, 2, 3))
        )
        name_version(team.dataset, f"v{number}")
        propose(team.dataset, team.owner, f"new {text}", HOSTILE)
        team.decide(output=text, reason=HOSTILE)
        team.answer(HOSTILE, team.add(f"person{number}"))
        team.decide(user=team.owner)
        curating.edit(team.example(f"{HOSTILE} 0"), team.owner, output=text, reason=HOSTILE)
    team.answer(HOSTILE)
    ids = list(examples_of(team.dataset).values_list("pk", flat=True))
    curating.act_on(team.dataset, ids, "tag", team.owner, tag=HOSTILE)


def visit_all(team):
    browser, api = browser_of(team.owner), Api(team.owner).client
    visits = {}
    for page in PAGES:
        client = api if "/api/" in page else browser
        client.get(page)  # claims a task or starts a report
        work_off()
        with CaptureQueriesContext(connection) as queries:
            response = client.get(page, follow=True)
        assert response.status_code == 200, page
        visits[page] = response, queries.captured_queries
    return visits


def test_users_text_stays_text_on_every_page(team):
    describe_dataset(team.dataset, name=HOSTILE, guidelines=HOSTILE)
    grow(team, range(2))
    for page, (response, _) in visit_all(team).items():
        assert "/api/" in page or "<script>alert" not in response.text, page
        assert response["Content-Security-Policy"].startswith("default-src 'self'")


def test_no_page_makes_more_queries_as_the_data_grows(team):
    grow(team, range(1))
    few = {page: len(queries) for page, (_, queries) in visit_all(team).items()}
    grow(team, range(1, 6))
    assert {page: len(queries) for page, (_, queries) in visit_all(team).items()} == few
    assert max(few.values()) <= 20


@sqlite_only
def test_no_page_reads_through_a_table_that_grows_with_the_dataset(team):
    grow(team, range(1))
    for page, (_, queries) in visit_all(team).items():
        for sql in (query["sql"] for query in queries if query["sql"].startswith("SELECT")):
            plan = connection.connection.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()
            scans = [step for *_, step in plan if step.startswith("SCAN")]
            assert all(re.search("subquery|curation_dataset|VIRTUAL", s) for s in scans), (
                page,
                sql,
            )


def test_an_answer_that_came_too_late_is_shown_again(team):
    team.load("4")
    address = f"/assignments/{team.next_task().pk}/"
    browser = browser_of(team.contributor)
    browser.post(address, {"action": "skip"})
    page = browser.post(address, {"action": "submit", "output": "my long answer"}).text
    assert "no longer yours" in page
    assert "my long answer</div>" in page


def test_a_refused_setting_is_explained_and_changes_nothing(team):
    browser = browser_of(team.owner)
    page = browser.post("/d/roman/settings/pay/", {"rate": "9", "review_rate": "0,05"}).text
    assert "The review rate must be" in page
    assert 'value="0.30"' in browser.get("/d/roman/settings/pay/").text
    referer = {"Referer": "http://testserver/d/roman/"}
    page = browser.post("/d/roman/runs/start/", headers=referer, follow=True).text
    assert "no training examples" in page


@sqlite_only
def test_the_work_of_one_change_does_not_grow_with_the_dataset(team):
    def steps_of_a_change(text):
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        upload = team.load(text, (f"{text}!", "x"))
        team.answer("answer")
        example = team.decide().submission.assignment.task.example
        curating.act_on(team.dataset, [example.pk], "remove", team.owner)
        curating.undo_import(upload, team.owner)
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    few = steps_of_a_change("first")
    team.load(*((str(number), "x") for number in range(20_000)))
    assert steps_of_a_change("second") < 3 * few


@pytest.mark.parametrize(("typed", "accepted"), [("a\r\nb ", "a\rb "), ("a\r\nb", "a\nb")])
def test_only_the_browsers_own_line_ends_do_not_count_as_an_edit(team, typed, accepted):
    team.load("4")
    team.answer("a\rb ")
    address = f"/assignments/{team.next_review().pk}/"
    browser_of(team.reviewer).post(address, {"action": "approve", "output": typed})
    assert team.pairs() == {"4": accepted}
