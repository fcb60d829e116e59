"""What payments writes in the audit log."""

from collections.abc import Mapping, Sequence

from accounts.models import User
from curation.actions.recording import record
from curation.models import Entry
from payments.models import Line, Terms, Transfer
from payments.money import with_currency
from payments.queries.payouts import datasets_paying


def record_terms(terms: Terms, author: User | None, before: Mapping[str, str]) -> None:
    for name, now in terms.as_texts().items():
        if now != before[name]:
            what = getattr(Terms, name).field.verbose_name.capitalize()
            text = f"{what} changed from {before[name] or 'none'} to {now or 'none'}"
            record(terms.dataset, author, Entry.Topic.RATE, text)


def record_grants(terms: Terms, transfers: Sequence[Transfer]) -> None:
    for transfer in transfers:
        text = f"{transfer.get_kind_display()} of {with_currency(transfer.amount)}"
        record(terms.dataset, transfer.author, Entry.Topic.PAYOUT, text, transfer.user_id)


def record_lines(terms: Terms, author: User, lines: Sequence[Line], state: str) -> None:
    people = f"{len(lines):,} {'person' if len(lines) == 1 else 'people'}"
    total = with_currency(sum(line.amount for line in lines))
    text = f"Payout {lines[0].payout_id} {state}: {total} for {people}"
    subject_id = lines[0].user_id if len(lines) == 1 else None
    record(terms.dataset, author, Entry.Topic.PAYOUT, text, subject_id)


def record_details(user: User, text: str) -> None:
    """In each dataset that might pay them. The address itself stays out of the log."""
    for dataset in datasets_paying(user):
        record(dataset, user, Entry.Topic.PAYOUT, text, user.pk)
