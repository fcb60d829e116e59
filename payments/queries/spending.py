"""A dataset's money, as its owners see it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet, Sum

from accounts.models import User
from curation.models import Dataset
from curation.validation import check_text
from payments.models import Account, Terms, Transfer


@dataclass
class Month:
    """What people earned in a calendar month of UTC, by what it was for."""

    month: date
    work: int = 0
    extras: int = 0  # bonuses, top-ups and corrections

    @property
    def spent(self) -> int:
        return self.work + self.extras


def terms_of(dataset: Dataset) -> Terms:
    return Terms.objects.filter(dataset=dataset).first() or Terms(dataset=dataset)


def spent_by(dataset: Dataset) -> int:
    account = Account.objects.filter(dataset=dataset, kind=Account.Kind.SPENDING).first()
    return -account.balance if account else 0


def totals_in(datasets: Iterable[Dataset]) -> dict[str, int]:
    accounts = Account.objects.filter(dataset__in=datasets).exclude(user=None)
    return accounts.aggregate(**_holdings())


def by_person(datasets: Iterable[Dataset]) -> QuerySet[Any]:
    """Each person's `email`, `earned`, `owed` and `paid`, the largest first."""
    accounts = Account.objects.filter(dataset__in=datasets).exclude(user=None)
    people: QuerySet[Any] = accounts.values(
        "user", email=F("user__email"), is_simulated=F("user__is_simulated")
    )
    people = people.annotate(**_holdings())
    return people.order_by("-earned", "user")


def by_month(datasets: Iterable[Dataset]) -> list[Month]:
    months: dict[date, Month] = {}
    for dataset in datasets:  # one at a time, so that the index gives the rows in order
        rows = Transfer.objects.filter(dataset=dataset).values_list("month", "kind")
        for day, kind, amount in rows.annotate(Sum("amount")):
            month = months.setdefault(day, Month(day))
            if kind in (Transfer.Kind.WORK, Transfer.Kind.REVERSAL):
                month.work += Transfer.EARNS[kind] * amount
            else:
                month.extras += Transfer.EARNS.get(kind, 0) * amount
    return [months[day] for day in sorted(months)]


def adjustments_in(dataset: Dataset) -> QuerySet[Transfer]:
    by_hand = Transfer.objects.filter(dataset=dataset, author__isnull=False)
    # By their ids: asked for the latest at once, SQLite walks back through the whole ledger.
    adjustments = Transfer.objects.filter(pk__in=by_hand.filter(kind__in=Transfer.EARNS))
    return adjustments.prefetch_related("user", "author").order_by("-pk")


def payee_named(dataset: Dataset, email: str) -> User:
    """A member, or someone who has left and earned here before."""
    check_text(email, "The e-mail address")
    user = User.objects.filter(email=email.strip().lower()).first()
    if user and (
        dataset.memberships.filter(user=user).exists()
        or Account.objects.filter(dataset=dataset, user=user).exists()
    ):
        return user
    raise ValidationError(f"Nobody with the address {email[:100]} works on {dataset.name}.")


def _holdings() -> dict[str, Sum]:
    is_paid = Q(kind=Account.Kind.PAID)
    return {
        "earned": Sum("balance", default=0),
        "owed": Sum("balance", filter=~is_paid, default=0),
        "paid": Sum("balance", filter=is_paid, default=0),
    }
