"""Writing the ledger. The caller holds the lock on the dataset's terms."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import batched
from typing import cast

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet

from accounts.models import User
from fastorm.reads import prepared
from fastorm.writes import insert, store
from payments.models import Account, Terms, Transfer

_ADD_TO_BALANCE = f"UPDATE {Account._meta.db_table} SET balance = balance + %s WHERE id = %s"


def post(transfers: Sequence[Transfer]) -> None:
    changes: Counter[int] = Counter()
    for transfer in transfers:
        person = transfer.target if transfer.target.user_id else transfer.source
        transfer.dataset_id, transfer.user_id = person.dataset_id, cast(int, person.user_id)
        transfer.month = transfer.created_at.date().replace(day=1)
        changes[transfer.source_id] -= transfer.amount
        changes[transfer.target_id] += transfer.amount
    Transfer.objects.bulk_create(transfers, batch_size=1000)
    with connection.cursor() as cursor:  # the ORM's bulk_update would take seconds for a payout
        cursor.executemany(_ADD_TO_BALANCE, [(change, pk) for pk, change in changes.items()])


def spending_account(terms: Terms) -> Account:
    own = {"kind": Account.Kind.SPENDING, "currency": settings.CURRENCY}
    return _spending.first(terms.dataset_id) or insert(Account(dataset_id=terms.dataset_id, **own))


def owed_account(terms: Terms, user: User) -> Account:
    new = Account(dataset_id=terms.dataset_id, kind=Account.Kind.OWED, user=user)
    return _owed.first(terms.dataset_id, user) or insert(new)


@prepared
def _spending(dataset_id: int) -> QuerySet[Account]:
    return Account.objects.filter(dataset=dataset_id, kind=Account.Kind.SPENDING)


@prepared
def _owed(dataset_id: int, user: User) -> QuerySet[Account]:
    return Account.objects.filter(dataset=dataset_id, kind=Account.Kind.OWED, user=user)


def accounts_for(terms: Terms, kind: str, user_ids: Collection[int]) -> dict[int | None, Account]:
    """Each person's account of this kind, opened if need be."""
    accounts = Account.objects.filter(dataset_id=terms.dataset_id, kind=kind)
    found = {
        account.user_id: account
        for batch in batched(user_ids, 10_000)
        for account in accounts.filter(user__in=batch)
    }
    opened = Account.objects.bulk_create(
        Account(dataset_id=terms.dataset_id, kind=kind, user_id=user_id)
        for user_id in set(user_ids) - found.keys()
    )
    return found | {account.user_id: account for account in opened}


def commit(terms: Terms, amount: int) -> None:
    """Take this much from the budget. The database refuses what the terms cannot afford."""
    if amount:
        store(terms, committed=terms.committed + amount)
