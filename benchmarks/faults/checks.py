"""What must hold after the drill: the clients' records against what the site then says.

Each check yields its complaints. `evidence` is what the drill saves as evidence.json.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from benchmarks.faults.crowd import right_answer


def nothing_is_lost(evidence: Any) -> Iterator[str]:
    records, site = evidence["records"], evidence["site"]
    sent = _count(records["answers"], "id", "input", "output")
    stored = _count(site["submissions"], "assignment", "input", "output")
    yield from _differences("The answer", sent, stored)

    for decision, status in (("approve", "approved"), ("reject", "rejected")):
        decided = _count(_where(records["reviews"], decision=decision), "input", "output")
        stored = _count(_where(site["submissions"], status=status), "input", "output")
        yield from _differences(f"The decision to {decision}", decided, stored)

    exported = Counter(row["input"] for row in site["examples"])
    for input in (input for inputs in records["imports"] for input in inputs):
        if exported[input] != 1:
            yield f"The imported input {input} is in the dataset {exported[input]} times."
    outputs = {row["input"]: row["output"] for row in site["examples"]}
    for review in _where(records["reviews"], decision="approve"):
        if outputs.get(review["input"]) != right_answer(review["input"]):
            yield f"The approved answer to {review['input']} is not in the dataset."


def everyone_is_paid_once(evidence: Any) -> Iterator[str]:
    due = _count(_paid_work(evidence), "person", "reference", "price")
    paid = _count(evidence["site"]["transfers"], "person", "reference", "amount")
    yield from _differences("The payment", due, paid)


def the_ledger_balances(evidence: Any) -> Iterator[str]:
    records, site, work = evidence["records"], evidence["site"], _paid_work(evidence)
    waiting = _where(site["submissions"], status="waiting")
    for person, earnings in site["earnings"].items():
        due = {
            "earned": _sum(_where(work, person=person), "price"),
            "pending": _sum(_where(waiting, person=person), "price"),
            "paid": _sum(_where(records["payouts"], email=person), "amount"),
        }
        for name, amount in due.items():
            if Decimal(earnings[name]) != amount:
                yield f"{person} has {earnings[name]} {name}, and not {amount}."
        if due["paid"] > due["earned"]:
            yield f"{person} was sent {due['paid']}, having earned {due['earned']}."
    if Decimal(site["spent"]) != _sum(work, "price"):
        yield f"The dataset has spent {site['spent']}, and not {_sum(work, 'price')}."
    if site["check-ledger"]["status"]:
        yield site["check-ledger"]["said"]


def each_run_is_published_once(evidence: Any) -> Iterator[str]:
    """A result holds the seconds that it took, so a second one would differ from the first."""
    records = evidence["records"]
    runs = {run["number"]: run for run in evidence["site"]["runs"]}
    for seen in records["runs"]:
        if runs.get(seen["number"]) != seen:
            yield f"Run {seen['number']} has changed since it ended."
    messages = Counter(number for number, _ in _count(records["announcements"], "run", "id"))
    for number in runs:
        if messages[number] > 1:
            yield f"Run {number} was announced in {messages[number]} different messages."


def all_work_resumes(evidence: Any) -> Iterator[str]:
    """A reply that is neither success nor 503, a job that failed, or work that never came."""
    yield from evidence["records"]["surprises"]


CHECKS = {
    "Nothing acknowledged is lost": nothing_is_lost,
    "Everyone is paid once": everyone_is_paid_once,
    "The ledger balances": the_ledger_balances,
    "Each run is published once": each_run_is_published_once,
    "All work resumes": all_work_resumes,
}


def _paid_work(evidence: Any) -> list[Any]:
    approved = _count(_where(evidence["site"]["submissions"], status="approved"), "assignment")
    answers = [answer for answer in evidence["records"]["answers"] if (answer["id"],) in approved]
    work = [*answers, *evidence["records"]["reviews"]]
    return [{**each, "reference": f"assignment:{each['id']}"} for each in work]


def _where(rows: Iterable[Any], **values: str) -> list[Any]:
    return [row for row in rows if values.items() <= row.items()]


def _count(rows: Iterable[Any], *names: str) -> Counter[tuple[Any, ...]]:
    return Counter(tuple(row[name] for name in names) for row in rows)


def _sum(rows: Iterable[Any], name: str) -> Decimal:
    return sum((Decimal(row[name]) for row in rows), Decimal())


def _differences(what: str, noted: Counter[Any], stored: Counter[Any]) -> Iterator[str]:
    for key in (noted - stored) + (stored - noted):
        yield f"{what} {key} counts {noted[key]} in the records, and {stored[key]} on the site."
