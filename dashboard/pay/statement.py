"""A person's statement: each amount, with its task and its payout."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from django.conf import settings
from django.db.models.functions import Coalesce, Left
from django.http import StreamingHttpResponse

from accounts.models import User
from labeling.models import Assignment
from payments.files.sheets import Row, number, sheet
from payments.models import Line, Transfer
from payments.queries.earnings import traced, transfers_of

INPUT_SHOWN = 200  # characters
COLUMNS = (
    "number", "time (UTC)", "dataset", "kind", "for", "assignment", "input", "earned", "sent",
    "balance", "currency", "payout", "payout status",
)  # fmt: skip


class Entry(NamedTuple):
    transfer: Transfer
    line: Line | None
    assignment: int | None
    input: str


def entries(user: User, transfers: Iterable[Transfer]) -> Iterator[Entry]:
    for batch in batched(traced(user, transfers), 1000):
        ids = [assignment_of(transfer.reference) for transfer, _ in batch]
        inputs = _inputs([pk for pk in ids if pk])
        for (transfer, line), pk in zip(batch, ids, strict=True):
            yield Entry(transfer, line, pk, inputs.get(pk or 0) or "")


def assignment_of(reference: str) -> int | None:
    kind, _, pk = reference.partition(":")
    return int(pk) if kind == "assignment" else None


def statement_file(user: User, format: str) -> StreamingHttpResponse:
    return sheet("statement", format, COLUMNS, _rows(user))


def _rows(user: User) -> Iterator[Row]:
    balance = 0
    transfers = transfers_of(user).filter(kind__in=Transfer.OWES).iterator(chunk_size=1000)
    for transfer, line, assignment, input in entries(user, transfers):
        balance += transfer.owed
        yield (
            str(transfer.pk),
            f"{transfer.created_at:%Y-%m-%d %H:%M:%S}",
            transfer.dataset.name,
            transfer.get_kind_display(),
            transfer.memo,
            str(assignment or ""),
            input,
            *map(number, (transfer.earned, transfer.earned - transfer.owed, balance)),
            settings.CURRENCY,
            line.reference if line else "",
            line.state if line else "",
        )


def _inputs(ids: Sequence[int]) -> dict[int, str]:
    input = Coalesce("submission__input", "task__submission__input", "task__example__input")
    return dict(Assignment.objects.filter(pk__in=ids).values_list("pk", Left(input, INPUT_SHOWN)))
