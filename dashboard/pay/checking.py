"""The books against the work: the part of `check-ledger` that has to know about tasks."""

from collections.abc import Iterator
from itertools import batched
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, Q

from curation.models import Dataset
from dashboard.pay.hourly import IS_PAID
from dashboard.pay.top_ups import MAY_YET_BE_PAID
from labeling.actions.flow import review_slots
from labeling.models import IN_HAND, Assignment
from payments.models import Reservation, Transfer
from payments.money import format_amount
from payments.queries import books
from payments.queries.sums import signed_sum

FOR_WORK = {"work": 1, "reversal": -1}
IS_OPEN = Q(state__in=IN_HAND) | Q(submission__status="waiting")


def discrepancies_in(dataset: Dataset) -> Iterator[str]:
    yield from books.discrepancies_in(dataset)
    reserved = dict(Reservation.objects.filter(dataset=dataset).values_list("reference", "amount"))
    transfers = Transfer.objects.filter(dataset=dataset)
    unexplained = transfers.aggregate(sum=signed_sum(FOR_WORK))["sum"]
    for batch in batched(_assignments(dataset), 5000):
        paid = Transfer.objects.filter(reference__in=[each.reference for each in batch])
        nets = paid.values_list("reference", "user").annotate(net=signed_sum(FOR_WORK))
        net_of = {(reference, user): net for reference, user, net in nets}
        for assignment in batch:
            net = net_of.get((assignment.reference, assignment.user_id), 0)
            unexplained -= net
            yield from _compare(assignment, net, reserved.pop(assignment.reference, 0))
            for slot in review_slots(assignment) if assignment.is_open else ():
                reserved.pop(slot, None)
    if unexplained:
        yield f"{format_amount(unexplained)} was paid for work that its receiver did not do."
    for reference, amount in reserved.items():
        yield f"{format_amount(amount)} is reserved as {reference}, for which nothing waits."


def _assignments(dataset: Dataset) -> Iterator[Any]:
    facts = {
        "is_paid": IS_PAID & Q(state="finished") | Q(submission__keeps_pay=True),
        "is_open": IS_OPEN,
        "is_contested": MAY_YET_BE_PAID,
    }
    rows = Assignment.objects.filter(dataset=dataset).only("user", "price")
    flags = {name: ExpressionWrapper(fact, BooleanField()) for name, fact in facts.items()}
    return rows.annotate(**flags).iterator()


def _compare(assignment: Any, net: int, reserved: int) -> Iterator[str]:
    """Its price is paid, or reserved, or neither; never a part of it, and never both."""
    is_promised = not assignment.is_paid and (assignment.is_open or assignment.is_contested)
    for what, amount, is_due in (
        ("paid", net, assignment.is_paid),
        ("reserved", reserved, is_promised),
    ):
        if amount != (due := assignment.price if is_due else 0):
            yield (
                f"Assignment {assignment.pk} has {format_amount(amount)} {what}, "
                f"where {format_amount(due)} is due."
            )
