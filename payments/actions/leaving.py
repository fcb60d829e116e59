"""What happens to a person's money when their account changes hands, or closes."""

from django.core.exceptions import ValidationError

from accounts.models import User
from payments.actions.adjusting import grant
from payments.actions.recording import record_details
from payments.actions.reserving import lock_terms
from payments.models import Account, Line, PayoutDetails, Transfer
from payments.money import parse_amount, with_currency
from payments.queries.earnings import earnings_of
from payments.queries.payouts import datasets_paying


def void_details(user: User) -> None:
    """A stranger may have set them. A payout that is already frozen keeps its address."""
    theirs = PayoutDetails.objects.filter(user=user)
    if theirs.update(is_current=False):
        record_details(user, "Payout details removed")
    in_payouts = Line.objects.filter(user=user, details__isnull=False).values("details")
    theirs.exclude(pk__in=in_payouts).delete()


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
    PayoutDetails.objects.filter(user=user).update(address="")
