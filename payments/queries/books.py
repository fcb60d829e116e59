"""What must be true of the books. Each check yields a sentence for each discrepancy."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import Sum

from curation.models import Dataset
from payments.models import Account, Line, Reservation, Transfer
from payments.money import format_amount
from payments.queries.spending import spent_by, terms_of

# The accounts that each kind of transfer may go from and to.
ROUTES = {
    *((kind, "spending", "owed") for kind, sign in Transfer.EARNS.items() if sign > 0),
    *((kind, "owed", "spending") for kind, sign in Transfer.EARNS.items() if sign < 0),
    ("frozen", "owed", "frozen"),
    ("paid", "frozen", "paid"),
    ("failed", "frozen", "owed"),
    ("failed", "paid", "owed"),
}
# How to count the triggers that keep the ledger append-only, and how many there must be.
GUARDS = {
    "sqlite": ("sqlite_master WHERE type = 'trigger' AND name LIKE 'transfer_no_%'", 2),
    "postgresql": ("pg_trigger WHERE tgname = 'transfer_append_only' AND tgenabled <> 'D'", 1),
}


@contextmanager
def one_moment() -> Iterator[None]:
    """Read the database as it stands now, while others go on writing. `atomic` would stop them."""
    level = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {level}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def missing_guards() -> Iterator[str]:
    triggers, expected = GUARDS[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM {triggers}")
        if cursor.fetchone()[0] != expected:
            yield "A trigger that keeps the ledger append-only is missing or switched off."


def discrepancies_in(dataset: Dataset) -> Iterator[str]:
    rows = Account.objects.filter(dataset=dataset).select_related("user")
    accounts = {account.pk: account for account in rows}
    yield from _balances(dataset, accounts)
    yield from _budget(dataset)
    yield from _payouts(dataset, accounts)


def _balances(dataset: Dataset, accounts: dict[int, Account]) -> Iterator[str]:
    sums: Counter[int] = Counter()
    flows = Transfer.objects.filter(dataset=dataset).values_list("source", "target", "kind", "user")
    for source, target, kind, user, amount in flows.annotate(Sum("amount")):
        sums[source] -= amount
        sums[target] += amount
        ends = [accounts[pk] for pk in (source, target) if pk in accounts]
        route = (kind, *(end.kind for end in ends))
        if route not in ROUTES or any(end.user_id not in (None, user) for end in ends):
            yield f"A transfer of the kind {kind} may not go from account {source} to {target}."
    for account in accounts.values():
        if account.balance != sums[account.pk]:
            yield _differs(account, sums[account.pk], "its transfers")
    if total := sum(account.balance for account in accounts.values()):
        yield f"The accounts sum to {format_amount(total)}, not to zero."


def _budget(dataset: Dataset) -> Iterator[str]:
    terms, reservations = terms_of(dataset), Reservation.objects.filter(dataset=dataset)
    used = spent_by(dataset) + reservations.aggregate(sum=Sum("amount", default=0))["sum"]
    if terms.committed != used:
        yield (
            f"{format_amount(terms.committed)} of the budget is marked as used, but "
            f"{format_amount(used)} is earned or reserved."
        )
    if terms.budget is not None and used > terms.budget:
        yield f"The budget is overspent by {format_amount(used - terms.budget)}."


def _payouts(dataset: Dataset, accounts: dict[int, Account]) -> Iterator[str]:
    lines = Line.objects.filter(payout__dataset=dataset).exclude(state=Line.State.FAILED)
    rows = lines.values_list("state", "user").annotate(Sum("amount"))
    sums = {(state, user): amount for state, user, amount in rows}
    for account in accounts.values():
        if account.kind in (Account.Kind.FROZEN, Account.Kind.PAID):
            amount = sums.pop((account.kind, account.user_id or 0), 0)
            if account.balance != amount:
                yield _differs(account, amount, "its payouts")
    for (state, user), amount in sums.items():
        yield f"Payouts hold {format_amount(amount)} as {state} for user {user}; no account does."


def _differs(account: Account, amount: int, parts: str) -> str:
    return (
        f"The {account.kind} account of {account.user or 'the dataset'} holds "
        f"{format_amount(account.balance)}, but {parts} sum to {format_amount(amount)}."
    )
