"""The only writer of money. It knows work by a reference, and nothing of tasks."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from accounts.models import User
from curation.models import Dataset
from payments.models import Account, Reservation, Terms, Transfer
from payments.money import format_amount, parse_amount


def lock_terms(dataset: Dataset) -> Terms:
    """Everything that moves a dataset's money takes turns on this row."""
    return Terms.objects.select_for_update().get_or_create(dataset=dataset)[0]


@transaction.atomic
def set_terms(
    dataset: Dataset,
    *,
    rate: str | None = None,
    review_rate: str | None = None,
    budget: str | None = None,
) -> Terms:
    """What is None stays as it is. An empty budget, or "none", means no limit."""
    terms = lock_terms(dataset)
    if rate is not None:
        terms.rate = parse_amount(rate, "The rate")
    if review_rate is not None:
        terms.review_rate = parse_amount(review_rate, "The review rate")
    if budget is not None:
        is_unlimited = budget.strip().lower() in ("", "none")
        terms.budget = None if is_unlimited else parse_amount(budget, "The budget")
    if not terms.affords(0):
        raise ValidationError(
            f"The budget cannot be less than the {format_amount(terms.committed)} "
            "that is already earned or reserved."
        )
    terms.save()
    return terms


def reserve(terms: Terms, amounts: dict[str, int]) -> None:
    """Set aside an amount for each reference. The database refuses what the terms cannot afford."""
    Reservation.objects.bulk_create(
        Reservation(reference=reference, dataset_id=terms.dataset_id, amount=amount)
        for reference, amount in amounts.items()
    )
    _commit(terms, sum(amounts.values()))


def reprice(terms: Terms, reference: str, amount: int) -> int:
    """Move a reservation to this amount if the budget allows. Returns what is now reserved."""
    reservation = Reservation.objects.get(reference=reference)
    if amount != reservation.amount and terms.affords(amount - reservation.amount):
        _commit(terms, amount - reservation.amount)
        reservation.amount = amount
        reservation.save(update_fields=["amount"])
    return reservation.amount


def mark_pending(reference: str, user: User) -> None:
    Reservation.objects.filter(reference=reference).update(awaited_by=user)


def release(terms: Terms, *references: str) -> None:
    reservations = Reservation.objects.filter(reference__in=references)
    _commit(terms, -sum(reservations.values_list("amount", flat=True)))
    reservations.delete()


def pay(terms: Terms, reference: str, user: User, memo: str) -> None:
    """Turn a reservation into earnings. That uses it up, so nothing can be paid twice."""
    reservation = Reservation.objects.get(reference=reference)
    reservation.delete()
    if reservation.amount:
        source = _move(terms, Account.Kind.SPENDING, None, -reservation.amount)
        target = _move(terms, Account.Kind.OWED, user, reservation.amount)
        Transfer.objects.create(
            key=reference, source=source, target=target, amount=reservation.amount, memo=memo
        )


def _commit(terms: Terms, amount: int) -> None:
    if amount:
        terms.committed += amount
        terms.save(update_fields=["committed"])


def _move(terms: Terms, kind: str, user: User | None, amount: int) -> Account:
    account, _ = Account.objects.get_or_create(dataset_id=terms.dataset_id, kind=kind, user=user)
    Account.objects.filter(pk=account.pk).update(balance=F("balance") + amount)
    return account
