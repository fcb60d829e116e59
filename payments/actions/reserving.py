"""The money of a piece of work: reserved, then paid or released. Call `lock_terms` first.

An amount of zero is never stored, so an absent reservation and an empty one are the same.
"""

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset
from fastorm.reads import prepared
from fastorm.writes import delete, insert, store
from payments.actions.notices import tell_budget_ran_out
from payments.actions.posting import commit, owed_account, post, spending_account
from payments.models import Reservation, Terms, Transfer
from payments.queries.tracing import Trail


def lock_terms(dataset: Dataset) -> Terms:
    """Everything that moves a dataset's money takes turns on this row."""
    terms = _locked.first(dataset)
    if terms is None:
        terms, _ = Terms.objects.select_for_update().get_or_create(dataset=dataset)
    terms.dataset = dataset
    return terms


@prepared
def _locked(dataset: Dataset) -> QuerySet[Terms]:
    return Terms.objects.select_for_update().filter(dataset=dataset)


def reserve(terms: Terms, amounts: dict[str, int]) -> None:
    """Set aside an amount for each reference. The database refuses what the terms cannot afford."""
    for reference, amount in amounts.items():
        if amount:
            insert(Reservation(reference=reference, dataset_id=terms.dataset_id, amount=amount))
    commit(terms, sum(amounts.values()))


def mark_pending(reference: str, user: User | None) -> None:
    """Show the amount to this person as pending, or to nobody."""
    if reservation := _reservations.first(reference):
        store(reservation, awaited_by=user)


@prepared
def _reservations(*references: str) -> QuerySet[Reservation]:
    return Reservation.objects.filter(reference__in=references)


def release(terms: Terms, *references: str) -> None:
    commit(terms, -_take(*references))


def move(terms: Terms, source: str, target: str, amount: int) -> int:
    """Make one reservation into another of this amount, or of as much as the budget allows."""
    held = _take(source, target)
    if terms.left is not None:
        amount = min(amount, held + terms.left)
    if amount:
        insert(Reservation(reference=target, dataset_id=terms.dataset_id, amount=amount))
    commit(terms, amount - held)
    return amount


def pay(terms: Terms, reference: str, user: User, memo: str) -> None:
    """Turn a reservation into earnings. That uses it up, so nothing can be paid twice."""
    reservation = _reservations.first(reference)
    if reservation is None:
        return
    payment = Transfer(
        key=f"{reference}:{reservation.pk}",  # a restored database may use that number again
        kind=Transfer.Kind.WORK,
        source=spending_account(terms),
        target=owed_account(terms, user),
        amount=reservation.amount,
        memo=memo,
        reference=reference,
    )
    delete(reservation)
    post([payment])


def reverse(terms: Terms, reference: str) -> bool:
    """Turn a payment back into its reservation. False once the money has left the balance."""
    payment = Transfer.objects.filter(reference=reference).select_related("target").last()
    if payment is None or payment.kind == Transfer.Kind.REVERSAL:
        return True
    trail = Trail(payment.dataset_id, payment.user_id)
    if payment.target.balance < payment.amount or trail.line_of(payment.pk):
        return False
    reversal = Transfer(
        key=f"reversal:{payment.pk}",
        kind=Transfer.Kind.REVERSAL,
        source_id=payment.target_id,
        target_id=payment.source_id,
        amount=payment.amount,
        memo=payment.memo,
        reference=reference,
    )
    post([reversal])
    Reservation.objects.create(
        reference=reference, dataset_id=terms.dataset_id, amount=payment.amount
    )
    return True


def note_out_of_budget(terms: Terms) -> None:
    """A claim was refused. The owners hear of it once, until they raise the budget."""
    if terms.ran_out_at is None:
        terms.ran_out_at = timezone.now()
        terms.save(update_fields=["ran_out_at"])
        tell_budget_ran_out(terms)


def _take(*references: str) -> int:
    reservations = _reservations(*references)
    for reservation in reservations:
        delete(reservation)
    return sum(reservation.amount for reservation in reservations)
