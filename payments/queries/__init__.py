from dataclasses import dataclass

from django.db.models import QuerySet, Sum

from accounts.models import User
from curation.models import Dataset
from payments.models import Account, Reservation, Terms, Transfer


@dataclass(frozen=True)
class Earnings:
    earned: int
    pending: int  # handed in, and waiting for review
    paid: int  # what has left the accounts that hold a person's earnings


def terms_of(dataset: Dataset) -> Terms:
    return Terms.objects.filter(dataset=dataset).first() or Terms(dataset=dataset)


def earnings_of(user: User) -> Earnings:
    accounts = Account.objects.filter(user=user)
    owed = accounts.aggregate(sum=Sum("balance", default=0))["sum"]
    paid = accounts.filter(kind="paid").aggregate(sum=Sum("balance", default=0))["sum"]
    pending = _total(Reservation.objects.filter(awaited_by=user))
    return Earnings(earned=owed, pending=pending, paid=paid)


def transfers_to(user: User) -> QuerySet[Transfer]:
    transfers = Transfer.objects.filter(target__in=Account.objects.filter(user=user))
    return transfers.select_related("target__dataset").order_by("-id")


def balances_in(dataset: Dataset) -> QuerySet[Account]:
    accounts = Account.objects.filter(dataset=dataset, kind=Account.Kind.OWED)
    return accounts.select_related("user").order_by("-balance")


def spent_by(dataset: Dataset) -> int:
    account = Account.objects.filter(dataset=dataset, kind=Account.Kind.SPENDING).first()
    return -account.balance if account else 0


def _total(rows: QuerySet[Transfer] | QuerySet[Reservation]) -> int:
    return int(rows.aggregate(sum=Sum("amount", default=0))["sum"])
