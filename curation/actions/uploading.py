"""Receiving a file, and asking for its import."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from accounts.models import User
from curation.formats.limits import check_file_size
from curation.formats.records import ReadOptions
from curation.models import Dataset, Import
from curation.queries.imports import import_key
from curation.validation import check_text, file_errors_refused, save_checked
from jobs.actions import enqueue
from jobs.models import Job


def receive(dataset: Dataset, author: User, file: File[Any]) -> Import:
    """Keep an upload for the preview. No example is stored yet."""
    with file_errors_refused():
        check_file_size(file.size)
    upload = Import(dataset=dataset, author=author, name=file.name or "upload")
    name = uuid.uuid4().hex
    try:
        upload.file.save(name, file)
    except Exception:  # the part that fitted would keep the disk full
        upload.file.storage.delete(upload.file.field.generate_filename(upload, name))
        raise
    return upload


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
