"""A payout is frozen, sent outside Teachset, and then marked line by line."""

from collections.abc import Mapping, Sequence
from itertools import batched

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User
from curation.models import Dataset
from payments.actions.notices import tell_payout_failed
from payments.actions.posting import accounts_for, post
from payments.actions.recording import record_lines
from payments.actions.reserving import lock_terms
from payments.models import Account, Line, Payout, Terms, Transfer
from payments.queries.payouts import DEFAULT_MINIMUM, last_transfer_in, preview
from payments.texts import one_line

_ACCOUNT_OF = {
    Line.State.FROZEN.value: Account.Kind.FROZEN,
    Line.State.PAID.value: Account.Kind.PAID,
    Line.State.FAILED.value: Account.Kind.OWED,
}


@transaction.atomic
def freeze(
    dataset: Dataset,
    author: User,
    *,
    through: int | None = None,
    minimum: str = DEFAULT_MINIMUM,
    without_details: bool = False,
) -> Payout:
    """With a preview's `through`, nobody gets more than it showed, and a repeat changes nothing."""
    terms = lock_terms(dataset)
    last = last_transfer_in(dataset)
    through = last if through is None else through
    if earlier := Payout.objects.filter(dataset=dataset, through=through).first():
        return earlier
    since = Transfer.objects.filter(dataset=dataset, pk__gt=through)
    if through > last or since.filter(kind=Transfer.Kind.FROZEN).exists():
        raise ValidationError("That preview is out of date. Look at a new one.", code="conflict")
    lines = preview(dataset, through, minimum=minimum, without_details=without_details).lines
    if not lines:
        raise ValidationError("Nobody is due a payout.", code="conflict")

    payout = Payout.objects.create(dataset=dataset, through=through, author=author)
    for line in lines:
        line.payout = payout
    Line.objects.bulk_create(lines, batch_size=1000)
    _carry(terms, author, lines, Account.Kind.OWED, Line.State.FROZEN, "")
    return payout


@transaction.atomic
def mark(payout: Payout, author: User, results: Mapping[str, str], reason: str = "") -> int:
    """Record paid or failed for each reference, and return how many lines that changed.

    A paid line can still fail, as when a bank returns it. A failed one is final.
    """
    reason = one_line(reason, "The reason") if reason.strip() else ""
    terms = lock_terms(payout.dataset)
    lines = {line.reference: line for line in payout.lines.select_related("user")}
    changes: dict[tuple[str, str], list[Line]] = {}
    for reference, state in results.items():
        line = lines.get(reference)
        if line is None:
            raise ValidationError(f"Payout {payout.pk} has no line {reference[:40]!r}.")
        if state not in (Line.State.PAID, Line.State.FAILED):
            raise ValidationError(f"The result of {reference} is paid or failed.")
        if (line.state, state) == (Line.State.FAILED, Line.State.PAID):
            raise ValidationError(
                f"{reference} has failed, and its amount is back in the balance of {line.user}. "
                "If it arrived after all, take the amount back with a deduction.",
                code="conflict",
            )
        if line.state != state:
            changes.setdefault((line.state, state), []).append(line)

    for (before, state), changed in changes.items():
        _carry(terms, author, changed, _ACCOUNT_OF[before], state, reason)
        for batch in batched((line.pk for line in changed), 10_000):
            Line.objects.filter(pk__in=batch).update(state=state)
        if state == Line.State.FAILED:
            for line in changed:
                tell_payout_failed(payout.dataset, line, reason)
    return sum(map(len, changes.values()))


@transaction.atomic
def mark_rest(payout: Payout, author: User, state: str) -> int:
    """Those without a result. One that another owner has just marked paid must not fail by this."""
    lock_terms(payout.dataset)
    rest = [line.reference for line in payout.lines.filter(state=Line.State.FROZEN)]
    return mark(payout, author, dict.fromkeys(rest, state))


def _carry(
    terms: Terms, author: User, lines: Sequence[Line], source: str, state: str, reason: str
) -> None:
    """Move each line's amount to the account where a line in this state keeps it."""
    record_lines(terms, author, lines, state)
    people = [line.user_id for line in lines]
    sources, targets = (accounts_for(terms, kind, people) for kind in (source, _ACCOUNT_OF[state]))
    post(
        [
            Transfer(
                key=f"{line.reference}:{state}",
                kind=state,
                source=sources[line.user_id],
                target=targets[line.user_id],
                amount=line.amount,
                memo=reason,
                reference=line.reference,
                author=author,
            )
            for line in lines
        ]
    )
