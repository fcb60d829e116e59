"""An import at work: staged in hidden batches, then shown in one step or discarded."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db.models import Case, F, Min, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce

from curation.actions import changes
from curation.actions.datasets import lock_dataset
from curation.actions.discarding import discard
from curation.actions.staging import stage
from curation.bulk import refresh_statistics
from curation.formats.reading import Source
from curation.formats.records import ReadOptions, Record, Refusal
from curation.models import Change, Conflict, Example, Import, Status
from curation.portions import portions
from curation.queries.examples import count_by, examples_of_change, hidden_changes
from curation.queries.imports import reading
from curation.validation import file_errors_refused
from jobs.lease import Lease

# On SQLite, other writers wait for a batch: about half a second. Smaller ones would slow a large
# import, because each commit rewrites most of the index of keys.
BATCH_ROWS = 20_000
BATCH_CHARACTERS = 1_200_000
REFUSALS_LISTED = 100


def run(lease: Lease, on_shown: Callable[[Change], None], path: Path | None = None) -> None:
    """`on_shown` is called in the transaction that shows the examples."""
    upload = Import.objects.select_related("dataset", "author").get(job=lease.job)
    options = ReadOptions(**upload.read_options)
    with lease.holding():
        leftovers = list(hidden_changes(upload.dataset))
        change = changes.begin(upload.dataset, upload.author, f"Imported from {upload.name}")
    try:
        for leftover in leftovers:
            discard(leftover)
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
        discard(change)
    if not upload.dry_run:
        upload.file.delete()


def _stage_all(lease: Lease, upload: Import, change: Change, source: Source) -> None:
    upload.duplicate = upload.refused = upload.split_kept = rows = 0
    upload.refusals, upload.builds_on = [], []
    records = _unrefused(source, upload)
    for batch in portions(records, _length, enough=BATCH_CHARACTERS, most_items=BATCH_ROWS):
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


def _unrefused(source: Source, upload: Import) -> Iterator[Record]:
    for row in source.records:
        if isinstance(row, Refusal):
            upload.refused += 1
            if upload.refused <= REFUSALS_LISTED:
                upload.refusals.append(row._asdict())
        else:
            yield row


def _length(row: Record) -> int:
    return len(row.input) + len(row.metadata) + sum(map(len, row.outputs))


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
    upload.conflicting = offers.exclude(output=None).count() - first_outputs
    upload.amended = _amended(change).count()


def _first_outputs(change: Change) -> QuerySet[Conflict]:
    """Offers that conflict with nothing: the first for each example that has no output."""
    offers = Conflict.objects.filter(change=change, example__output=None).exclude(output=None)
    return Conflict.objects.filter(
        pk__in=offers.values("example").annotate(first=Min("pk")).values("first")
    )


def _amended(change: Change) -> QuerySet[Example]:
    """Those that get other metadata, and nothing else."""
    amendments = Conflict.objects.filter(change=change, output=None)
    amended = Example.objects.filter(pk__in=amendments.values("example"))
    amended = amended.exclude(pk__in=_first_outputs(change).values("example"))
    return amended.exclude(metadata=_new_metadata(change))


def _new_metadata(change: Change) -> Coalesce:
    amendments = Conflict.objects.filter(example=OuterRef("pk"), change=change, output=None)
    latest = Subquery(amendments.order_by("-pk").values("metadata")[:1])
    return Coalesce(latest, "metadata", output_field=TextField())


def _show(change: Change) -> None:
    offers = Conflict.objects.filter(change=change)
    first = offers.filter(example=OuterRef("pk")).exclude(output=None).order_by("pk")[:1]
    changes.revise(change, _amended(change), metadata=_new_metadata(change))
    changes.revise(
        change,
        Example.objects.filter(pk__in=_first_outputs(change).values("example")),
        output=Subquery(first.values("output")),
        alternatives=Subquery(first.values("alternatives")),
        metadata=_new_metadata(change),
        status=Case(When(status=Status.REMOVED, then="status"), default=Value(Status.ACCEPTED)),
    )
    is_taken = Q(output=F("example__output"), alternatives=F("example__alternatives"))
    offers.filter(is_taken | Q(output=None)).delete()
    changes.commit(change)
