"""One person's money, over all datasets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from django.db.models import Case, QuerySet, Sum, When

from accounts.models import User
from payments.models import Account, Line, Reservation, Transfer
from payments.queries.tracing import Trail


@dataclass(frozen=True)
class Earnings:
    pending: int  # handed in, and waiting for a decision
    balance: int  # for the next payout
    frozen: int
    paid: int

    @property
    def owed(self) -> int:
        return self.balance + self.frozen

    @property
    def earned(self) -> int:
        return self.owed + self.paid


def earnings_of(user: User) -> Earnings:
    held = dict(Account.objects.filter(user=user).values_list("kind").annotate(Sum("balance")))
    pending = Reservation.objects.filter(awaited_by=user).aggregate(sum=Sum("amount", default=0))
    return Earnings(
        pending=pending["sum"],
        balance=held.get(Account.Kind.OWED, 0),
        frozen=held.get(Account.Kind.FROZEN, 0),
        paid=held.get(Account.Kind.PAID, 0),
    )


def transfers_to(user: User) -> QuerySet[Transfer]:
    """Everything that changed what this person has earned, the latest first."""
    return transfers_of(user).filter(kind__in=Transfer.EARNS).order_by("-pk")


def transfers_of(user: User) -> QuerySet[Transfer]:
    return Transfer.objects.filter(user=user).prefetch_related("dataset").order_by("pk")


def lines_of(user: User) -> QuerySet[Line]:
    """Each with its `address`, unless that is of someone who had the account before."""
    lines = Line.objects.filter(user=user).select_related("payout__dataset", "details")
    address = Case(When(details__user=user, then="details__address"))
    return lines.annotate(address=address).order_by("-pk")


def traced(user: User, transfers: Iterable[Transfer]) -> Iterator[tuple[Transfer, Line | None]]:
    """Each of this person's transfers, with the payout that carried it."""
    trail_in = cache(lambda dataset_id: Trail(dataset_id, user.pk))
    for transfer in transfers:
        trail = trail_in(transfer.dataset_id)
        yield transfer, trail.line_of(transfer.pk) if transfer.earned else trail.named(transfer)
