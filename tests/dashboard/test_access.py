"""Every route under a dataset, against one table of the least role that it needs."""

import re

from django.test import Client
from django.urls import get_resolver

from curation.actions.datasets import add_member, create_dataset
from curation.models import Role
from tests.team import Api, browser_of

NEEDS = {
    "contributor": """
        GET:/hours
        page:/ page:/work/ page:/propose/ GET: POST:/tasks/next POST:/proposals GET:/workload
        page:/propose/check/ POST:/inputs/check
    """,
    "reviewer": """
        page:/review/ page:/examples/ page:/examples/1/ page:/examples/1/back-to/1/ page:/health/
        page:/conflicts/ page:/conflicts/1/ page:/runs/ page:/runs/1/
        page:/review/grid/ page:/quality/ page:/quality/reports/1/ POST:/reviews/page GET:/reports
        POST:/reports/1/decide GET:/backlog GET:/audit
        POST:/reviews/next GET:/examples POST:/examples/actions GET:/examples/1 PUT:/examples/1
        POST:/examples/1/back-to/1 GET:/conflicts POST:/conflicts/1/decide GET:/health POST:/health
        GET:/runs GET:/runs/1
        page:/playground/ page:/models/ page:/requests/ POST:/predict POST:/predict/report
        GET:/models GET:/runs/1/trial GET:/requests GET:/drift
        page:/runs/1/attention/ page:/runs/1/compare/
        GET:/runs/1/insight GET:/runs/1/compare/1 POST:/runs/1/attention
        page:/relabeling/ page:/new-inputs/ page:/new-inputs/suggest/ GET:/relabeling
        GET:/new-inputs POST:/new-inputs POST:/new-inputs/vet
    """,
    "owner": """
        page:/learning-curve/ GET:/learning-curve
        page:/settings/ page:/settings/people/ page:/people/1/remove/ page:/settings/pay/
        page:/settings/training/ page:/runs/start/ page:/runs/1/cancel/ page:/versions/
        page:/versions/compare/ page:/imports/ page:/imports/1/ page:/imports/1/cancel/
        page:/imports/1/undo/ page:/comparisons/1/ page:/export/
        page:/settings/quality/ page:/quality/audit/ page:/quality/people/1/ GET:/policy
        PATCH:/policy GET:/exemplars GET:/scorecards POST:/scorecards/1/actions POST:/audit
        PATCH: GET:/members POST:/members DELETE:/members/1 GET:/versions POST:/versions
        POST:/comparisons GET:/comparisons/1
        GET:/terms PATCH:/terms GET:/balances GET:/plan PATCH:/plan
        POST:/runs POST:/runs/1/cancel GET:/imports POST:/imports GET:/imports/1
        POST:/imports/1/preview POST:/imports/1/start POST:/imports/1/cancel POST:/imports/1/undo
        GET:/export
        page:/spending/ page:/adjustments/ page:/payouts/ page:/payouts/1/ page:/payouts/1/file/
        GET:/spending GET:/spending/export GET:/adjustments POST:/adjustments GET:/payouts
        POST:/payouts GET:/payouts/preview GET:/payouts/1 GET:/payouts/1/lines
        POST:/payouts/1/lines GET:/payouts/1/file POST:/payouts/1/results
        page:/fairness/ page:/fairness/top-ups/ GET:/fairness POST:/top-ups
        page:/settings/serving/ page:/runs/1/serve/ page:/runs/1/end-trial/ page:/runs/1/model/
        GET:/serving PATCH:/serving POST:/runs/1/serve DELETE:/runs/1/trial GET:/runs/1/model
        page:/settings/publishing/ page:/settings/publishing/ping/
        GET:/publication PATCH:/publication GET:/deliveries POST:/deliveries
        page:/settings/log/ GET:/log
        page:/people/1/role/ page:/invitations/ page:/invitations/1/revoke/ page:/sign-up/
        PATCH:/members/1 GET:/invitations POST:/invitations DELETE:/invitations/1
    """,
}
LEAST_ROLE = {route: role for role, routes in NEEDS.items() for route in routes.split()}


def every_route(patterns, prefix=""):
    for pattern in patterns:
        path = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from every_route(pattern.url_patterns, path)
        elif "<slug:slug>" in path:
            rest = re.sub(r"<int:\w+>", "1", path.partition("<slug:slug>")[2])
            view = getattr(pattern.callback, "cls", None)
            methods = [m for m in ("get", "post", "put", "patch", "delete") if hasattr(view, m)]
            yield from [f"{method.upper()}:{rest}" for method in methods] or [f"page:{rest}"]


def test_the_table_names_every_route():
    assert set(every_route(get_resolver().url_patterns)) == set(LEAST_ROLE)


def test_each_route_lets_in_exactly_the_roles_that_the_table_names(team):
    outsider = add_member(create_dataset(None, name="other"), "outsider@example.com", "owner").user
    people = {"contributor": team.contributor, "reviewer": team.reviewer, "owner": team.owner}
    clients = {role: (browser_of(user), Api(user).client) for role, user in people.items()}
    clients |= {"outsider": (browser_of(outsider), Api(outsider).client), None: [Client()] * 2}

    for route, least in LEAST_ROLE.items():
        method, rest = route.split(":")
        for who, (browser, api) in clients.items():
            if method == "page":
                response = browser.post(f"/d/roman{rest}")
            else:
                response = api.generic(method, f"/api/v1/datasets/roman{rest}")
            if who is None:
                assert response.status_code == 401 or "/sign-in/" in response.url, route
            elif who == "outsider":
                assert b"no such dataset" in response.content, route
            else:
                is_allowed = Role.values.index(who) >= Role.values.index(least)
                assert (response.status_code == 403) != is_allowed, (route, who)


def test_an_assignment_answers_only_to_its_holder(team):
    team.load("4")
    task = team.next_task()
    Api(team.owner)("POST", f"assignments/{task.pk}/submit", {"output": "IV"}, expect=404)
    assert browser_of(team.colleague).post(f"/assignments/{task.pk}/").status_code == 404
