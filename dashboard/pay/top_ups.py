"""Bringing people up to the hourly target."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Case, F, FloatField, Q, Sum, Value, When
from django.db.models.functions import Least

from accounts.models import User
from curation.models import Dataset, Role
from dashboard.pay.hourly import HOUR, IS_REJECTED, Hours, decided_work, sums, top_ups_in
from dashboard.pay.paces import Pace, paces_in
from labeling.models import Standing
from payments.actions.adjusting import grant
from payments.actions.reserving import lock_terms
from payments.models import Terms, Transfer
from payments.money import parse_amount, smallest_coin, with_currency
from payments.queries.payouts import last_transfer_in
from payments.queries.spending import terms_of

SLOWEST = 3  # a task counts for at most so many times the usual time of its kind
MAY_YET_BE_PAID = IS_REJECTED & (
    Q(submission__status="appealed") | Q(submission__due_at__isnull=False)
)


@dataclass
class Worker(Hours):
    user: User
    is_paused: bool
    deserved: int  # the target, for the time that counts
    contested: int  # what appeals can still win, which a top-up must not pay as well

    @property
    def shortfall(self) -> int:
        missing = self.deserved - self.pay - self.contested - self.topped_up
        return max(0, math.ceil(missing / smallest_coin())) * smallest_coin()


def workers_in(dataset: Dataset, terms: Terms, paces: Sequence[Pace]) -> list[Worker]:
    """The lowest hourly rate first."""
    limits = [When(_is_of(pace.kind), then=Value(SLOWEST * pace.seconds)) for pace in paces]
    counted = Least("seconds", Case(*limits, default=F("seconds"), output_field=FloatField()))
    contested = Sum("price", filter=MAY_YET_BE_PAID, default=0)
    people = decided_work(dataset).values("user")
    rows: Iterable[Any] = people.annotate(**sums(), counted=Sum(counted), contested=contested)
    standings = Standing.objects.filter(dataset=dataset)
    paused = set(standings.exclude(paused_at=None).values_list("user", flat=True))
    topped_up, found = _topped_up(dataset), {row.pop("user"): row for row in rows}
    workers = [
        Worker(
            user=user,
            is_paused=pk in paused,
            topped_up=topped_up.get(pk, 0),
            deserved=round((terms.hourly_target or 0) * found[pk].pop("counted") / HOUR),
            **found[pk],
        )
        for pk, user in User.objects.in_bulk(found).items()
        if user.is_active  # a closed account can be paid nothing
    ]
    return sorted(workers, key=lambda each: (each.rate is None, each.rate, each.user.pk))


def top_up(dataset: Dataset, owner: User, most: Mapping[str, str] | None = None) -> list[Transfer]:
    """Pay what these addresses lack, up to these amounts; or else all who are not paused.

    What a person lacks counts all their work and earlier top-ups, so a repeat pays nothing.
    """
    terms = terms_of(dataset)
    if not terms.hourly_target:
        raise ValidationError("Name an hourly target first.")
    everyone = workers_in(dataset, terms, paces_in(dataset, terms))  # slow: before the lock
    workers = {worker.user.email: worker for worker in everyone}
    if most is None:
        limits = {email: each.shortfall for email, each in workers.items() if not each.is_paused}
    else:
        limits = {email.lower(): parse_amount(text, "A top-up") for email, text in most.items()}
    if unknown := limits.keys() - workers.keys():
        raise ValidationError(f"{min(unknown)[:100]} has no decided work in this dataset.")
    reason = f"To reach {with_currency(terms.hourly_target)} an hour"

    with transaction.atomic():
        terms, topped_up, amounts = lock_terms(dataset), _topped_up(dataset), {}
        for email, limit in limits.items():
            worker = workers[email]
            worker.topped_up = topped_up.get(worker.user.pk, 0)
            if amount := min(limit, worker.shortfall):
                amounts[worker.user.pk] = amount
        key = f"top-up:{dataset.pk}:{last_transfer_in(dataset)}"
        return grant(terms, owner, amounts, kind=Transfer.Kind.TOP_UP, reason=reason, key=key)


def _topped_up(dataset: Dataset) -> dict[int, int]:
    return dict(top_ups_in(dataset).values_list("user").annotate(Sum("amount")))


def _is_of(kind: str) -> Q:
    return Q(role=Role.REVIEWER) if kind == "review" else Q(task__kind=kind)
