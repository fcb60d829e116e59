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
from curation.queries.examples import count_by, examples_of_change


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
    return Change.objects.create(
        dataset=lock_dataset(dataset), author=author, approver=approver, reason=reason
    )


def revise(change: Change, examples: QuerySet[Example], **content: Any) -> None:
    """Give these examples new content, and keep what they had as a revision."""
    kept = {name: F(name) for name in (*Revision.FIELDS, "status", "change_id")}
    insert_selected(Revision, examples, example_id=F("id"), replaced_by_id=Value(change.pk), **kept)
    unjudged = {"score": None, "suggestion": "", "doubts": None, "is_confirmed": False}
    examples.update(change=change, **unjudged, **content)


def commit(change: Change) -> None:
    """Number the change, which shows it, and bring the dataset's counts up to date."""
    dataset = change.dataset  # as read under the lock
    before = count_by(Revision.objects.filter(replaced_by=change), "example__split", "status")
    after = count_by(examples_of_change(change), "split", "status")
    accepted = {-1: 0, 1: 0}
    for sign, rows in ((-1, before), (1, after)):
        for split, status, count in rows:
            by_status = dataset.counts.setdefault(split, {})
            by_status[status] = by_status.get(status, 0) + sign * count
            accepted[sign] += count * (status == Status.ACCEPTED)
    dataset.revised += max(accepted.values())
    dataset.head = change.number = dataset.head + 1
    dataset.is_draft = False
    dataset.save(update_fields=["counts", "revised", "head", "is_draft"])
    change.save(update_fields=["number"])
