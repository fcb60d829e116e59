"""An import: uploaded, staged in hidden batches, then shown in one step or discarded."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import (
    Case,
    F,
    Min,
    OuterRef,
    QuerySet,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone

from accounts.models import User
from curation.actions import changes
from curation.actions.datasets import lock_dataset
from curation.actions.staging import stage
from curation.bulk import refresh_statistics
from curation.formats.limits import check_file_size
from curation.formats.reading import Source, open_folder, open_source
from curation.formats.records import FileError, ReadOptions, Record, Refusal
from curation.models import Change, Conflict, Dataset, Example, Import, Status
from curation.queries.examples import count_by, examples_of_change, hidden_changes
from curation.queries.imports import import_key
from curation.validation import check_text, save_checked
from jobs.actions import Busy, enqueue
from jobs.lease import Lease
from jobs.models import ACTIVE, Job

# On SQLite, other writers wait for a batch: about half a second. Smaller ones would slow a large
# import, because each commit rewrites most of the index of keys.
BATCH_ROWS = 20_000
BATCH_CHARACTERS = 1_200_000
PAUSE_SECONDS = 0.1  # how long a waiting SQLite writer may sleep
REFUSALS_LISTED = 100
UPLOADS_KEPT = timedelta(days=7)


@contextmanager
def file_errors_refused() -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise ValidationError(str(error)) from error


def receive(dataset: Dataset, author: User, file: "File[Any]") -> Import:
    """Keep an upload for the preview. No example is stored yet."""
    with file_errors_refused():
        check_file_size(file.size)
    upload = Import(dataset=dataset, author=author, name=file.name or "upload")
    upload.file.save("upload", file)
    return upload


@contextmanager
def reading(upload: Import, options: ReadOptions, path: Path | None = None) -> Iterator[Source]:
    """The upload's rows, or those of a local file or folder."""
    if path and path.is_dir():
        yield open_folder(path, options)
        return
    with path.open("rb") if path else upload.file.storage.open(upload.file.name) as file:
        yield open_source(file, upload.name, options)


@transaction.atomic
def start(
    upload: Import,
    options: ReadOptions,
    *,
    split: str = "",
    skip_refused: bool = False,
    dry_run: bool = False,
    queues: Sequence[str] = ("default",),
) -> Job:
    if upload.pk and Import.objects.select_for_update().get(pk=upload.pk).change_id:
        raise ValidationError("This file has already been imported.", code="conflict")
    check_text(upload.name, "The file's name")
    for value in asdict(options).values():
        check_text(str(value), "An option", may_be_blank=True)
    busy = "Another import into this dataset is running. Try again when it has finished."
    job = enqueue("import", import_key(upload.dataset), queues=queues, if_busy=busy)
    upload.job, upload.read_options = job, asdict(options)
    upload.refused, upload.refusals = 0, []
    upload.save()
    save_checked(upload, split=split, skip_refused=skip_refused, dry_run=dry_run)
    return job


def run(lease: Lease, on_shown: Callable[[Change], None], path: Path | None = None) -> None:
    """`on_shown` is called in the transaction that shows the examples."""
    upload = Import.objects.select_related("dataset", "author").get(job=lease.job)
    options = ReadOptions(**upload.read_options)
    with lease.holding():
        leftovers = list(hidden_changes(upload.dataset))
        change = changes.begin(upload.dataset, upload.author, f"Imported from {upload.name}")
    try:
        for leftover in leftovers:
            _discard(leftover)
        with file_errors_refused(), reading(upload, options, path) as source:
            _stage_all(lease, upload, change, source)
        lease.report(0.95, "Finishing")
        with lease.finishing():
            _tally(upload, change)
            if not upload.dry_run:
                _show(change)
                on_shown(change)
                upload.change = change
            upload.save()
    finally:
        _discard(change)
    if not upload.dry_run:
        upload.file.delete()


def clear_abandoned() -> None:
    """Delete uploads that were never imported, and what a killed import left hidden."""
    old = Import.objects.exclude(file="").filter(created_at__lt=timezone.now() - UPLOADS_KEPT)
    for upload in old.exclude(job__state__in=ACTIVE):
        upload.file.delete()
    for change in Change.objects.filter(number=None).select_related("dataset"):
        with suppress(Busy):
            enqueue("discard", import_key(change.dataset), queues=["default"])


def discard_unfinished(lease: Lease) -> None:
    with lease.holding():
        dataset = Dataset.objects.get(pk=lease.job.key.partition(":")[2])
        leftovers = list(hidden_changes(dataset))
    for change in leftovers:
        _discard(change)


def _stage_all(lease: Lease, upload: Import, change: Change, source: Source) -> None:
    upload.duplicate = upload.refused = upload.split_kept = rows = 0
    upload.refusals, upload.builds_on = [], []
    for batch in _batches(source, upload):
        rows += len(batch)
        if upload.skip_refused or upload.dry_run or not upload.refused:
            with lease.holding():
                lock_dataset(upload.dataset)
                stage(upload, change, batch)
        lease.report(0.95 * source.fraction(), f"Read {rows:,} rows")
    if upload.refused and not (upload.skip_refused or upload.dry_run):
        upload.save(update_fields=["refused", "refusals"])
        first = "line {line}: {reason}".format(**upload.refusals[0]).rstrip(".")
        more = f", and {upload.refused - 1:,} more rows were refused" if upload.refused > 1 else ""
        raise ValidationError(f"{first}{more}. Nothing was imported.")
    if not rows and not upload.refused:
        raise ValidationError("The file has no rows to import.")
    if rows > max(BATCH_ROWS, change.dataset.accepted / 10):
        refresh_statistics(Example, Conflict)


def _batches(source: Source, upload: Import) -> Iterator[list[Record]]:
    batch: list[Record] = []
    characters = 0
    for row in source.records:
        if isinstance(row, Refusal):
            upload.refused += 1
            if upload.refused <= REFUSALS_LISTED:
                upload.refusals.append(row._asdict())
            continue
        batch.append(row)
        characters += len(row.input) + len(row.metadata) + sum(map(len, row.outputs))
        if len(batch) >= BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


def _tally(upload: Import, change: Change) -> None:
    change.dataset = lock_dataset(change.dataset)
    offers = Conflict.objects.filter(change=change)
    answered_meanwhile = offers.filter(output=F("example__output"), alternatives="")
    upload.duplicate += answered_meanwhile.delete()[0]
    new: Counter[str] = Counter()
    for _, status, count in count_by(examples_of_change(change), "split", "status"):
        new[status] += count
    first_outputs = _first_outputs(change).count()
    upload.added = new[Status.ACCEPTED] + first_outputs
    upload.tasks = new[Status.UNLABELLED]
    upload.conflicting = offers.count() - first_outputs


def _first_outputs(change: Change) -> QuerySet[Conflict]:
    """Offers that conflict with nothing: the first for each example that has no output."""
    offers = Conflict.objects.filter(change=change, example__output=None)
    return Conflict.objects.filter(
        pk__in=offers.values("example").annotate(first=Min("pk")).values("first")
    )


def _show(change: Change) -> None:
    offer = Conflict.objects.filter(example=OuterRef("pk"), change=change).order_by("pk")[:1]
    changes.revise(
        change,
        Example.objects.filter(pk__in=_first_outputs(change).values("example")),
        output=Subquery(offer.values("output")),
        alternatives=Subquery(offer.values("alternatives")),
        metadata=Coalesce(
            NullIf(Subquery(offer.values("metadata")), Value("")),
            "metadata",
            output_field=TextField(),
        ),
        status=Case(When(status=Status.REMOVED, then="status"), default=Value(Status.ACCEPTED)),
    )
    Conflict.objects.filter(
        change=change, output=F("example__output"), alternatives=F("example__alternatives")
    ).delete()
    changes.commit(change)


def _discard(change: Change) -> None:
    """Delete a change that is still hidden, a batch at a time so that other writers get in."""
    still_hidden = Change.objects.filter(pk=change.pk, number=None)
    for rows in (Conflict.objects.filter(change=change), examples_of_change(change)):
        deleted = 1
        while deleted:
            with transaction.atomic():
                lock_dataset(change.dataset)
                batch = rows.model.objects.filter(pk__in=rows.values("pk")[:BATCH_ROWS])
                deleted = batch.delete()[0] if still_hidden.exists() else 0
            if deleted == BATCH_ROWS:
                time.sleep(PAUSE_SECONDS)
    still_hidden.delete()
