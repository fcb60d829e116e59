"""What happens to a person's money when their account changes hands, or closes."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from accounts.models import User
from payments.actions.adjusting import grant
from payments.actions.recording import record_details
from payments.actions.reserving import lock_terms
from payments.models import Account, Line, PayoutDetails, Transfer
from payments.money import parse_amount, with_currency
from payments.queries.earnings import earnings_of
from payments.queries.payouts import datasets_paying


def void_details(user: User) -> None:
    """A stranger may have set them. A payout keeps its address, which only its payer then sees."""
    for dataset in datasets_paying(user):
        lock_terms(dataset)  # a payout may be about to take them
    theirs = PayoutDetails.objects.filter(user=user)
    if theirs.exists():
        record_details(user, "Payout details removed")
    theirs.exclude(pk__in=_details_in_payouts(user)).delete()
    theirs.update(user=None, is_current=False)


def close_books(user: User, give_up: str) -> None:
    """Nothing is lost unless the person names the very amount, and then the ledger says so."""
    locked = {dataset.pk: lock_terms(dataset) for dataset in datasets_paying(user)}
    money = earnings_of(user)
    if money.pending or money.frozen:
        raise ValidationError(
            f"{with_currency(money.pending)} waits for review, and {with_currency(money.frozen)} "
            "is in a payout on its way. You can close your account once both are settled.",
            code="conflict",
        )
    if parse_amount(give_up or "0", "The amount to give up") != money.balance:
        raise ValidationError(
            f"You are owed {with_currency(money.balance)}. Wait for a payout, "
            "or name exactly this amount to give it up.",
            code="conflict",
        )
    reason, kind = "Given up on closing the account", Transfer.Kind.DEDUCTION
    for owed in Account.objects.filter(user=user, kind=Account.Kind.OWED, balance__gt=0):
        terms, key = locked[owed.dataset_id], f"closing:{owed.dataset_id}"
        grant(terms, user, {user.pk: owed.balance}, kind=kind, reason=reason, key=key)
    void_details(user)
    _details_in_payouts(user).update(address="")


def _details_in_payouts(user: User) -> QuerySet[PayoutDetails]:
    return PayoutDetails.objects.filter(pk__in=Line.objects.filter(user=user).values("details"))
