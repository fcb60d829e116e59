"""The exports for an accountant."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from django.conf import settings
from django.db.models import Sum
from django.http import StreamingHttpResponse

from accounts.models import User
from curation.models import Dataset
from payments.files.sheets import Row, number, sheet
from payments.models import Account, Transfer

SUMMARY = ("month", "dataset", "person", "work", "extras", "paid", "owed at month end", "currency")
LEDGER = (
    "number", "time (UTC)", "dataset", "person", "kind", "from", "to", "amount", "currency",
    "memo", "reference", "decided by",
)  # fmt: skip


def accounting_file(datasets: Sequence[Dataset], rows: str, format: str) -> StreamingHttpResponse:
    columns, rows_of = (LEDGER, _ledger) if rows == "ledger" else (SUMMARY, _summary)
    name = f"{datasets[0].slug if len(datasets) == 1 else 'teachset'}-{rows}"
    return sheet(name, format, columns, (row for each in datasets for row in rows_of(each)))


def _summary(dataset: Dataset) -> Iterator[Row]:
    """A row for each month in which a person's money moved."""
    months: dict[tuple[date, int], Counter[str]] = {}
    transfers = Transfer.objects.filter(dataset=dataset)
    sums = transfers.values_list("month", "kind", "user").annotate(Sum("amount"))
    for month, kind, user, amount in sums:
        column = "work" if kind in ("work", "reversal") else "paid" if kind == "paid" else "extras"
        sign = 1 if kind == "paid" else Transfer.EARNS.get(kind, 0)
        months.setdefault((month, user), Counter())[column] += sign * amount
    returned = transfers.filter(author__isnull=False, kind="failed", source__kind="paid")
    for month, user, amount in returned.values_list("month", "user", "amount"):
        months.setdefault((month, user), Counter())["paid"] -= amount

    people = _people_in(dataset)
    owed: Counter[int] = Counter()
    for (month, user), moved in sorted(months.items()):
        owed[user] += moved["work"] + moved["extras"] - moved["paid"]
        amounts = map(number, (moved["work"], moved["extras"], moved["paid"], owed[user]))
        yield (f"{month:%Y-%m}", dataset.slug, people[user], *amounts, settings.CURRENCY)


def _ledger(dataset: Dataset) -> Iterator[Row]:
    transfers = Transfer.objects.filter(dataset=dataset).order_by("pk")
    rows = transfers.values_list(
        "pk", "created_at", "user__email", "kind", "source__kind", "target__kind", "amount",
        "memo", "reference", "author__email",
    )  # fmt: skip
    for pk, time, person, kind, source, target, amount, memo, reference, author in rows.iterator():
        yield (
            str(pk), f"{time:%Y-%m-%d %H:%M:%S}", dataset.slug, person, kind, source, target,
            number(amount), settings.CURRENCY, memo, reference, author or "",
        )  # fmt: skip


def _people_in(dataset: Dataset) -> dict[int, str]:
    people = User.objects.filter(pk__in=Account.objects.filter(dataset=dataset).values("user"))
    return {user.pk: str(user) for user in people}
