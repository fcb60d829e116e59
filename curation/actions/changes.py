"""The one way in which examples change: begin, revise, commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet, Value

from accounts.models import User
from curation.actions.datasets import lock_dataset
from curation.bulk import insert_selected
from curation.models import Change, Dataset, Example, Revision, Status
from curation.queries.examples import count_by
from fastorm.reads import prepared
from fastorm.writes import insert, store


@contextmanager
def changing(
    dataset: Dataset, author: User | None, reason: str, approver: User | None = None
) -> Iterator[Change]:
    with transaction.atomic():
        change = begin(dataset, author, reason, approver)
        yield change
        commit(change)


def begin(
    dataset: Dataset, author: User | None, reason: str, approver: User | None = None
) -> Change:
    """A change that stays hidden, with the examples that it adds, until it is committed."""
    locked = lock_dataset(dataset)
    return insert(Change(dataset=locked, author=author, approver=approver, reason=reason))


def revise(change: Change, examples: QuerySet[Example], **content: Any) -> None:
    """Give these examples new content, and keep what they had as a revision."""
    kept = {name: F(name) for name in (*Revision.FIELDS, "status", "change_id")}
    insert_selected(Revision, examples, example_id=F("id"), replaced_by_id=Value(change.pk), **kept)
    if content.keys() != {"metadata"}:  # what was said of the old label does not hold for the new
        content |= {"score": None, "suggestion": "", "doubts": None, "is_confirmed": False}
    examples.update(change=change, **content)


def commit(change: Change) -> None:
    """Number the change, which shows it, and bring the dataset's counts up to date."""
    dataset = change.dataset  # as read under the lock
    before, after = _count_replaced(change), _count_made(dataset, change)
    accepted = {-1: 0, 1: 0}
    for sign, rows in ((-1, before), (1, after)):
        for split, status, count in rows:
            by_status = dataset.counts.setdefault(split, {})
            by_status[status] = by_status.get(status, 0) + sign * count
            accepted[sign] += count * (status == Status.ACCEPTED)
    revised, number = dataset.revised + max(accepted.values()), dataset.head + 1
    store(dataset, counts=dataset.counts, revised=revised, head=number, is_draft=False)
    store(change, number=number)


@prepared
def _count_replaced(change: Change) -> QuerySet[Any, tuple[Any, ...]]:
    return count_by(Revision.objects.filter(replaced_by=change), "example__split", "status")


@prepared
def _count_made(dataset: Dataset, change: Change) -> QuerySet[Any, tuple[Any, ...]]:
    return count_by(Example.objects.filter(dataset=dataset, change=change), "split", "status")
