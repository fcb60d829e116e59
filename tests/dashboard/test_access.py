"""Every route against one table of who may use it.

To add a route, write it in the table: `page:` or the API's method, then its address after the
dataset's, or after /api/v1, with 1 for each number. If it needs a new object, add one to the Scene.
"""

import pytest
from django.test import override_settings

from accounts.actions import request_password_reset
from teachset.outside import openid_settings
from tests.accounts.provider import Provider
from tests.dashboard.scene import GOLD, HELD_OUT, PAY, PAY_ADDRESS
from tests.dashboard.walking import Visitor, every_route
from tests.outbox import sent_mail
from trainer.publishing.actions import announce_runs

# Under a dataset: the least role in it.
NEEDS = {
    "contributor": """
        GET:/hours
        page:/ page:/work/ page:/propose/ GET: POST:/tasks/next POST:/proposals GET:/workload
        page:/propose/check/ POST:/inputs/check
    """,
    "reviewer": """
        page:/review/ page:/examples/ page:/examples/1/ page:/examples/1/back-to/1/ page:/health/
        page:/suspects/ page:/conflicts/ page:/conflicts/1/ page:/runs/ page:/runs/1/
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
ELSEWHERE = {
    "anyone": """
        page:/sign-in/ page:/sign-in/code/ page:/sign-in/openid/ page:/sign-in/openid/back/
        page:/setup/ page:/forgot-password/ page:/welcome/UIDB64/TOKEN/ page:/invitation/CODE/
        page:/join/ page:/join/NAME/ page:/healthz page:/api/v1/docs GET:/schema
        page:/results/NAME/ page:/results/NAME/badge.svg GET:/results/NAME
    """,
    "anyone signed in": """
        page:/ page:/sign-out/ page:/account/ page:/account/password/ page:/account/two-factor/
        page:/account/confirm/ page:/account/confirm/TOKEN/ page:/account/data/ page:/account/close/
        page:/my-work/ page:/earnings/ page:/earnings/details/ page:/spending/
        GET:/me POST:/me/password POST:/me/confirmation GET:/me/tokens POST:/me/tokens
        GET:/me/two-factor POST:/me/two-factor POST:/me/two-factor/off GET:/me/data POST:/me/close
        GET:/me/earnings GET:/me/transfers GET:/me/payouts GET:/me/statement GET:/me/submissions
        GET:/me/payout-details PUT:/me/payout-details GET:/me/spending GET:/me/spending/export
        GET:/datasets GET:/open-datasets POST:/open-datasets/NAME/join POST:/invitations/CODE/accept
    """,
    "whoever runs the site": "page:/status/ page:/metrics",
    "any owner": "page:/new/ POST:/datasets",
    "that contributor": """
        page:/assignments/1/ page:/assignments/1/renew/ page:/assignments/1/check/
        POST:/assignments/1/submit POST:/assignments/1/check POST:/assignments/1/skip
        POST:/assignments/1/report POST:/assignments/1/take-back
        page:/submissions/1/appeal/ POST:/submissions/1/appeal
        page:/account/tokens/KEY/revoke/ DELETE:/me/tokens/KEY
    """,
    "that reviewer": "POST:/assignments/1/review POST:/assignments/1/undo",
}
TABLE = {
    (route, table is NEEDS): rule
    for table in (NEEDS, ELSEWHERE)
    for rule, routes in table.items()
    for route in routes.split()
}

# The outsider owns another dataset, the stranger has only an account, and the visitor has none.
ADMITS = {
    "owner": {"owner"},
    "reviewer": {"owner", "reviewer"},
    "contributor": {"owner", "reviewer", "contributor"},
    "anyone signed in": {"owner", "reviewer", "contributor", "outsider", "stranger"},
    "anyone": {"owner", "reviewer", "contributor", "outsider", "stranger", "visitor"},
    "whoever runs the site": set(),
    "any owner": {"owner", "outsider"},
    "that contributor": {"contributor"},
    "that reviewer": {"reviewer"},
}
SECRETS = {GOLD: "reviewer", HELD_OUT: "reviewer", PAY: "owner", PAY_ADDRESS: "owner"}


def test_the_table_names_every_route():
    assert set(every_route()) == set(TABLE)


@pytest.fixture
def provider():
    with Provider() as server:
        given = {"URL": server.url, "CLIENT_ID": "teachset", "SECRET": "secret"}
        with override_settings(
            OPENID=openid_settings({f"TEACHSET_OPENID_{name}": given[name] for name in given})
        ):
            yield
        server.shutdown()


def walk(scene):
    """Each visit, with who made it and whether the table lets them."""
    roles = ("owner", "reviewer", "contributor", "stranger")
    people = {role: getattr(scene.team, role) for role in roles}
    people |= {"outsider": scene.outsider, "visitor": None}
    visitors = {who: Visitor(user) for who, user in people.items()}
    for (route, is_in_dataset), rule in TABLE.items():
        ids = {"assignments": scene.review.pk} if rule == "that reviewer" else {}
        filled = scene.fill(route, **ids)
        for who, visitor in visitors.items():
            for visit in visitor.visit(filled, "roman" if is_in_dataset else None):
                yield visit, who, who in ADMITS[rule]
        if is_in_dataset and "/1" in route:  # our objects, asked for under their own dataset
            for visit in visitors["outsider"].visit(filled, "other"):
                yield visit, "outsider", False


def faults_of(visit, who, is_admitted):
    if visit.is_refused == is_admitted:
        yield f"should be {'admitted' if is_admitted else 'refused'}, and got {visit.status}"
    for secret, rule in SECRETS.items():
        if secret in visit.text and who not in ADMITS[rule]:
            yield f"read {secret}"
    is_markup = any(kind in visit.headers.get("Content-Type", "") for kind in ("html", "svg"))
    if is_markup and "<x-hostile" in visit.text:
        yield "got a user's text as markup"
    if "hostile" in str(visit.headers).lower():
        yield "got a user's text in a header"


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_every_route_admits_whom_the_table_names_keeps_secrets_and_escapes_text(scene, provider):
    visits = list(walk(scene))
    faults = [
        f"{visit.request}: the {who} {fault}"
        for visit, who, is_admitted in visits
        for fault in faults_of(visit, who, is_admitted)
    ]
    assert not faults, "\n".join(faults)
    for sought in (*SECRETS, "&lt;x-hostile&gt;"):  # or the checks above would prove nothing
        assert any(sought in visit.text for visit, *_ in visits), sought


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_users_text_adds_no_header_or_recipient_to_a_mail(scene):
    with override_settings(SENDS_MAIL=True):
        scene.team.add("newcomer")
    request_password_reset(scene.colleague.email)
    announce_runs()
    sent = sent_mail()
    assert sum("X-Hostile" in mail.subject for mail in sent) >= 2
    mails = [mail.message() for mail in sent]
    assert scene.colleague.email in [mail["To"] for mail in mails]
    for mail in mails:
        assert "X-Hostile" not in mail
        assert mail.get_content_type() == "text/plain"
