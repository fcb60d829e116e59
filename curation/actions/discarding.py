"""Clearing away what an import did not finish."""

import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from curation.actions.datasets import lock_dataset
from curation.models import Change, Conflict, Import
from curation.queries.examples import examples_of_change, hidden_changes
from curation.queries.imports import dataset_with_key, import_key
from jobs.actions import enqueue_unless_busy
from jobs.lease import Lease
from jobs.models import ACTIVE

ROWS_AT_ONCE = 20_000
PAUSE_SECONDS = 0.1  # how long a waiting SQLite writer may sleep
UPLOADS_KEPT = timedelta(days=7)


def discard(change: Change) -> None:
    """Delete a change that is still hidden, a batch at a time so that other writers get in."""
    still_hidden = Change.objects.filter(pk=change.pk, number=None)
    rows: QuerySet[Any]
    for rows in (Conflict.objects.filter(change=change), examples_of_change(change)):
        deleted = 1
        while deleted:
            with transaction.atomic():
                lock_dataset(change.dataset)
                batch = rows.model.objects.filter(
                    pk__in=rows.values_list("pk", flat=True)[:ROWS_AT_ONCE]
                )
                deleted = batch.delete()[0] if still_hidden.exists() else 0
            if deleted == ROWS_AT_ONCE:
                time.sleep(PAUSE_SECONDS)
    still_hidden.delete()


def clear_abandoned() -> None:
    """Delete uploads that were never imported, and what a killed import left hidden."""
    old = Import.objects.exclude(file="").filter(created_at__lt=timezone.now() - UPLOADS_KEPT)
    for upload in old.exclude(job__state__in=ACTIVE):
        upload.file.delete()
    for change in Change.objects.filter(number=None).select_related("dataset"):
        enqueue_unless_busy("discard", import_key(change.dataset))


def discard_unfinished(lease: Lease) -> None:
    with lease.holding():
        dataset = dataset_with_key(lease.job.key)
        leftovers = list(hidden_changes(dataset))
    for change in leftovers:
        discard(change)
