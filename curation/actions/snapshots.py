import hashlib
import re

from django.core.exceptions import ValidationError
from django.db import transaction

from curation.actions.datasets import lock_dataset
from curation.formats.writing import FORMATS
from curation.models import Dataset, Snapshot
from curation.queries.exporting import export_rows
from jobs.actions import enqueue
from jobs.lease import Lease


@transaction.atomic
def take_snapshot(dataset: Dataset) -> Snapshot:
    dataset = lock_dataset(dataset)
    snapshot, _ = dataset.snapshots.get_or_create(
        number=dataset.head, defaults={"counts": dataset.counts}
    )
    return snapshot


def seal(snapshot: Snapshot) -> None:
    """Work out its digest: the SHA-256 of its JSON Lines export without contributors."""
    if snapshot.digest:
        return
    digest = hashlib.sha256()
    rows = export_rows(snapshot.dataset, snapshot.number, contributors="none")
    for block in FORMATS["jsonl"].write(rows):
        digest.update(block)
    snapshot.digest = digest.hexdigest()
    snapshot.save(update_fields=["digest"])


@transaction.atomic
def name_version(
    dataset: Dataset, name: str, snapshot: Snapshot | None = None, *, seal_later: bool = True
) -> Snapshot:
    """Name a snapshot, by default the dataset as it is now."""
    if not re.fullmatch(r"(?!\d+$)(?!now$)\w[\w.-]{0,59}", name):
        raise ValidationError(
            "A version's name has up to 60 letters, digits, dots and dashes, such as v1.0. "
            "It cannot be a whole number or “now”."
        )
    lock_dataset(dataset)
    snapshot = snapshot or take_snapshot(dataset)
    snapshot.refresh_from_db()
    if snapshot.name == name:  # a repeated request
        return snapshot
    if snapshot.name:
        raise ValidationError(f"That state is already version {snapshot.name}.", code="conflict")
    if dataset.snapshots.filter(name=name).exists():
        raise ValidationError(f"There is already a version {name}.", code="conflict")
    snapshot.name = name
    if seal_later and not snapshot.digest:
        snapshot.job = enqueue("seal", f"seal:{snapshot.pk}", queues=["default"])
    snapshot.save(update_fields=["name", "job"])
    return snapshot


def seal_version(lease: Lease) -> None:
    seal(Snapshot.objects.get(job=lease.job))
