"""Money that an owner decides on. Each decision is a new transfer with a reason."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User
from curation.models import Dataset
from payments.actions.posting import accounts_for, commit, post, spending_account
from payments.actions.recording import record_grants
from payments.actions.reserving import lock_terms
from payments.models import Account, Terms, Transfer
from payments.money import parse_amount, with_currency
from payments.queries.spending import payee_named
from payments.texts import one_line

KINDS = (Transfer.Kind.BONUS, Transfer.Kind.CORRECTION, Transfer.Kind.DEDUCTION)
LARGEST_ADJUSTMENT = 1_000_000


@transaction.atomic
def adjust(
    dataset: Dataset, author: User, *, email: str, kind: str, amount: str, reason: str, key: str
) -> Transfer:
    """Give a bonus, or correct a person's earnings. A request with the same key counts once."""
    if kind not in KINDS:
        raise ValidationError("The kind is bonus, correction or deduction.")
    size = parse_amount(amount, "The amount", most=LARGEST_ADJUSTMENT)
    if not size:
        raise ValidationError("The amount must be more than zero.")
    reason = one_line(reason, "The reason")
    key = f"{dataset.pk}:{one_line(key, 'The key', longest=64)}"
    user = payee_named(dataset, email)

    terms = lock_terms(dataset)
    if earlier := Transfer.objects.filter(key=f"{key}:{user.pk}").first():
        if (earlier.kind, earlier.amount, earlier.memo) != (kind, size, reason):
            raise ValidationError(
                "This form, or this key, has already recorded another amount for this person. "
                "To add one more, open the page afresh or send a new key.",
                code="conflict",
            )
        return earlier
    return grant(terms, author, {user.pk: size}, kind=kind, reason=reason, key=key)[0]


def grant(
    terms: Terms, author: User, amounts: Mapping[int, int], *, kind: str, reason: str, key: str
) -> list[Transfer]:
    """Change the earnings of several people, by their ids: all of them or none."""
    total = Transfer.EARNS[kind] * sum(amounts.values())
    if not terms.affords(total):
        raise ValidationError(
            f"That needs {with_currency(total)}, and the budget has "
            f"{with_currency(terms.left or 0)} left. Raise the budget first."
        )
    spending, owed = spending_account(terms), accounts_for(terms, Account.Kind.OWED, amounts)
    transfers = []
    for user_id, amount in amounts.items():
        source, target = spending, owed[user_id]
        if kind == Transfer.Kind.DEDUCTION:
            source, target = target, source
            if source.balance < amount:
                raise ValidationError(
                    f"Only {with_currency(source.balance)} can be taken back: that is what this "
                    "person is owed outside payouts."
                )
        transfers.append(
            Transfer(
                key=f"{key}:{user_id}",
                kind=kind,
                source=source,
                target=target,
                amount=amount,
                memo=reason,
                author=author,
            )
        )
    commit(terms, total)
    post(transfers)
    record_grants(terms, transfers)
    return transfers
