"""Many clients at once over HTTP, each sending every request twice at the same moment."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import requests
from django.db import connection

from accounts.actions import issue_token
from dashboard.pay.checking import discrepancies_in
from payments.actions.terms import set_terms
from payments.models import Line, Payout
from payments.money import format_amount
from payments.queries.earnings import earnings_of
from payments.queries.spending import terms_of
from trainer.actions import set_plan

RATE, REVIEW_RATE, BONUS = 303_000, 50_700, 1_000_500
PATIENCE = 180  # seconds; only so that a broken test ends


class Client:
    def __init__(self, site, user):
        self.user, self.api = user, f"{site.address}/api/v1"
        self.headers = {"Authorization": f"Bearer {issue_token(user)[1]}"}

    def get(self, path):
        return requests.get(f"{self.api}/{path}", headers=self.headers).json()

    def post_twice(self, path, body=None, allowed=(200, 201, 204)):
        def post(_):
            return requests.post(f"{self.api}/{path}", json=body, headers=self.headers)

        with ThreadPoolExecutor(2) as pool:
            answers = list(pool.map(post, "ab"))
        assert all(each.status_code in allowed for each in answers), [a.text for a in answers]
        return next((each.json() for each in answers if each.ok and each.content), None)


def test_with_32_clients_on_postgresql_and_8_on_sqlite_the_totals_are_exact(team, site):
    clients = 32 if connection.vendor == "postgresql" else 8
    affordable, roles = 2 * clients, ["contributor", "contributor", "reviewer", "owner"]
    budget = affordable * (RATE + REVIEW_RATE) + BONUS
    team.load(*map(str, range(affordable + 10)))
    set_plan(team.dataset, after_changes=0)
    amounts = {"rate": RATE, "review_rate": REVIEW_RATE, "budget": budget}
    set_terms(team.dataset, **{name: format_amount(each) for name, each in amounts.items()})
    site.start()
    crowd = {
        Client(site, team.add(f"person-{number}", role)): role
        for number, role in enumerate(roles * (clients // 4))
    }
    bonus = {"email": team.colleague.email, "kind": "bonus", "reason": "Thanks", "key": "once"}
    expected = Counter({team.colleague: BONUS})
    has_bonus, reviewed = threading.Barrier(clients), []
    to_review, to_pay = threading.Semaphore(0), threading.Semaphore(0)

    def contribute(client):
        while task := client.post_twice("datasets/roman/tasks/next"):
            client.post_twice(f"assignments/{task['id']}/submit", {"output": "answer"})
            expected[client.user] += RATE
            to_review.release()

    def review(client):
        for _ in range(8):
            assert to_review.acquire(timeout=PATIENCE)
            task = client.post_twice("datasets/roman/reviews/next")
            client.post_twice(f"assignments/{task['id']}/review", {"decision": "approve"})
            expected[client.user] += REVIEW_RATE
            reviewed.append(task["input"])
            to_pay.release()

    def pay_out(client):
        """Every third person's line fails, and returns to the balance."""
        payouts, choices = "datasets/roman/payouts", {"minimum": "0", "without_details": True}
        choices["through"] = client.get(f"{payouts}/preview")["through"]
        if payout := client.post_twice(payouts, choices, allowed=(201, 409)):
            lines = f"{payouts}/{payout['id']}/lines"
            names = [line["reference"] for line in client.get(lines)["results"]]
            results = {name: "failed" if name[-1] in "369" else "paid" for name in names}
            client.post_twice(lines, {"results": results})

    def keep_paying(client):
        for _ in range(2):
            assert all(to_pay.acquire(timeout=PATIENCE) for _ in range(4))
            pay_out(client)

    def act(client):
        role = crowd[client]
        if role == "owner":
            client.post_twice(
                "datasets/roman/adjustments", bonus | {"amount": format_amount(BONUS)}
            )
        has_bonus.wait(PATIENCE)
        {"contributor": contribute, "reviewer": review, "owner": keep_paying}[role](client)

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(act, crowd))

    assert len(reviewed) == len(set(reviewed)) == affordable
    assert terms_of(team.dataset).committed == expected.total() == budget
    assert Payout.objects.exists()
    for user, amount in expected.items():
        paid = sum(line.amount for line in Line.objects.filter(user=user, state="paid"))
        earnings = earnings_of(user)
        assert (earnings.earned, earnings.paid, earnings.frozen) == (amount, paid, 0)
    assert list(discrepancies_in(team.dataset)) == []
