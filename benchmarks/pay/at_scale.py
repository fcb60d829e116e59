"""Pages, claims and a payout run over HTTP, on a ledger of a million transfers.

python -m benchmarks.pay.at_scale [--postgres URL] [--transfers 1000000] [--people 5000]
"""

import argparse
import statistics
from functools import partial
from typing import Any

import requests

from benchmarks.data import sites
from benchmarks.pay.here import site_in_this_process

TIMES = 40


def report(name: str, times: list[float]) -> None:
    slowest = f"{1000 * max(times):,.0f} ms" if times[1:] else ""
    print(f"| {name} | {1000 * statistics.median(times):,.0f} ms | {slowest} |", flush=True)


def session_of(user: Any) -> requests.Session:
    from django.test import Client

    from accounts.actions import issue_token

    browser = Client()
    browser.force_login(user)
    session = sites.checked_session(Authorization=f"Bearer {issue_token(user)[1]}")
    session.cookies["sessionid"] = browser.cookies["sessionid"].value
    return session


def measure_payout(api: str, owner: requests.Session) -> None:
    steps = []

    def timed(name: str, method: str, path: str, **options: Any) -> requests.Response:
        answers = []
        call = partial(owner.request, method, f"{api}/payouts{path}", **options)
        steps.append(sites.seconds(lambda: answers.append(call())))
        report(f"Payout: {name}", steps[-1:])
        return answers[0]

    through = timed("preview", "GET", "/preview").json()["through"]
    payout = timed("freeze", "POST", "", json={"through": through}).json()
    rows = timed("PayPal file", "GET", f"/{payout['id']}/file?format=paypal").text.splitlines()
    results = "reference,status\n" + "".join(
        f"{row.split(',')[3]},{'Completed' if number % 20 else 'Returned'}\n"
        for number, row in enumerate(rows)
    )
    files = {"file": ("results.csv", results)}
    marked = timed("result file", "POST", f"/{payout['id']}/results", files=files).json()
    report(f"Payout: all four steps, {marked['changed']:,} people", [sum(steps)])


def measure_person(name: str, address: str, person: requests.Session) -> None:
    for _ in range(10):  # each worker process loads its templates once
        person.get(f"{address}/earnings/")
    page = partial(person.get, f"{address}/earnings/")
    report(f"Earnings page, {name}", [sites.seconds(page) for _ in range(TIMES)])
    claims = []
    for _ in range(TIMES):
        claim = partial(person.post, f"{address}/api/v1/datasets/paid/tasks/next")
        claims.append(sites.seconds(claim))
        task = claim().json()  # the same one again
        person.post(f"{address}/api/v1/assignments/{task['id']}/submit", json={"output": "answer"})
    report(f"Claiming a task, {name}", claims)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", default="", help="a server on which to make a database")
    parser.add_argument("--transfers", type=int, default=1_000_000)
    parser.add_argument("--people", type=int, default=5000)
    options = parser.parse_args()

    with site_in_this_process(options.postgres) as site:
        from django.apps import apps

        from benchmarks.pay.history import add_history
        from curation.bulk import refresh_statistics
        from curation.models import Dataset
        from payments.queries.earnings import transfers_to

        inputs = site.folder / "inputs.csv"
        inputs.write_text("input\n" + "".join(f"task {number}\n" for number in range(500)))
        site.command("import", "paid", inputs)
        prices = ("--rate=0.3007", "--review-rate=0.05", "--budget=1000000", "--hourly-target=9")
        site.command("configure", "paid", "--after-changes=0", *prices)
        dataset = Dataset.objects.get()
        busiest, usual, *_ = add_history(dataset, options.transfers, options.people)
        refresh_statistics(*apps.get_models())

        print("| | Median | Slowest |\n|---|---|---|")
        with site.started("paid") as (address, owner):
            measure_payout(f"{address}/api/v1/datasets/paid", owner)
            for user in (usual, busiest):
                dataset.memberships.create(user=user)
                name = f"{transfers_to(user).count():,} transfers of one's own"
                measure_person(name, address, session_of(user))
            for page in ("spending", "payouts", "adjustments", "fairness"):
                get = partial(owner.get, f"{address}/d/paid/{page}/")
                report(f"Owner's page: {page}", [sites.seconds(get) for _ in range(3)])
        report("check-ledger", [sites.seconds(lambda: print(site.command("check-ledger")))])


if __name__ == "__main__":
    main()
