"""An export as the page, the API and the command ask for it."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from django import forms
from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from curation.formats.hub import Card, write_folder
from curation.formats.records import ExportRow
from curation.formats.writing import FORMATS
from curation.forms import FilterForm
from curation.models import Dataset, Snapshot, Status
from curation.queries.browsing import Filters, narrowed
from curation.queries.exporting import CONTRIBUTORS, export_rows
from curation.queries.versions import find_snapshot
from curation.splits import Split
from curation.validation import file_errors_refused
from labeling.models import Submission
from trainer.figures import describe
from trainer.queries import published_runs

HUB = "hub"
STATUSES = {
    "": [Status.ACCEPTED.value],
    "all": [Status.ACCEPTED.value, Status.UNLABELLED.value],
}


class ExportForm(FilterForm):
    format = forms.ChoiceField(
        required=False,
        choices=[
            *((name, format.label) for name, format in FORMATS.items()),
            (HUB, "Hugging Face dataset folder"),
        ],
    )
    status = forms.ChoiceField(
        label="Examples",
        required=False,
        choices=[
            ("accepted", "Accepted"),
            ("all", "Accepted, and inputs without an output"),
            ("unlabelled", "Only inputs without an output"),
            ("removed", "Only removed"),
        ],
    )
    version = forms.CharField(
        required=False, help_text="A version's name or a snapshot's number. Empty is the present."
    )
    contributors = forms.ChoiceField(required=False, choices=CONTRIBUTORS)


@dataclass(frozen=True)
class Export:
    dataset: Dataset
    snapshot: Snapshot | None
    format: str
    split: str
    rows: Iterator[ExportRow]

    @classmethod
    def requested(cls, dataset: Dataset, form: ExportForm) -> Export:
        filters, choices = form.filters(), form.cleaned_data
        snapshot = find_snapshot(dataset, choices["version"]) if choices["version"] else None
        format = choices["format"] or "jsonl"
        if format != HUB and not FORMATS[format].has_splits:  # or a model would train on them all
            filters = replace(filters, split=filters.split or Split.TRAIN)
        lasting = Filters(split=filters.split, status=filters.status, tag=filters.tag)
        if snapshot and replace(filters, side="") != lasting:
            raise ValidationError(
                "A version can be filtered only by split, status and tag. "
                "The other filters look at the examples as they are now."
            )
        rows = export_rows(
            dataset,
            snapshot.number if snapshot else dataset.head,
            among=narrowed(dataset, filters),
            statuses=STATUSES.get(filters.status, [filters.status]),
            contributors=choices["contributors"] or "pseudonym",
        )
        return cls(dataset, snapshot, format, filters.split, rows)

    def blocks(self) -> Iterator[bytes]:
        with file_errors_refused():
            yield from self._zip() if self.format == HUB else FORMATS[self.format].write(self.rows)

    def write_folder(self, folder: Path) -> None:
        with file_errors_refused():
            write_folder(folder, self.rows, self._card())

    def response(self) -> StreamingHttpResponse:
        blocks = self.blocks()
        first = next(blocks, b"")  # a refusal can still be an error page
        format = FORMATS.get(self.format)
        content_type = format.content_type if format else "application/zip"
        version = f"-{self.snapshot.name or self.snapshot.number}" if self.snapshot else ""
        split = self.split and f"-{self.split}"
        name = f"{self.dataset.slug}{version}{split}.{format.extension if format else 'zip'}"
        return StreamingHttpResponse(
            chain([first], blocks),
            content_type=content_type,
            headers={"Content-Disposition": content_disposition_header(True, name) or ""},
        )

    def _zip(self) -> Iterator[bytes]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / self.dataset.slug
            self.write_folder(folder)
            with Path(shutil.make_archive(str(folder), "zip", folder)).open("rb") as archive:
                yield from iter(partial(archive.read, 2**16), b"")

    def _card(self) -> Card:
        dataset = self.dataset
        number = self.snapshot.number if self.snapshot else dataset.head
        imports = dataset.imports.filter(change__number__lte=number)
        provenance = [
            f"{upload.added:,} examples imported from {upload.name} on {upload.created_at:%Y-%m-%d}"
            for upload in imports.exclude(undo__number__lte=number).order_by("pk")
        ]
        approved = Submission.objects.filter(
            dataset=dataset, status=Submission.Status.APPROVED, change__number__lte=number
        )
        for is_simulated, who in ((False, "contributors"), (True, "simulated contributors")):
            if count := approved.filter(author__is_simulated=is_simulated).count():
                provenance.append(f"{count:,} answers written by {who} and accepted")
        run = published_runs(dataset).filter(snapshot__number__lte=number).first()
        accuracy = [f"{run}, on {run.snapshot}: {line}" for line in describe(run)] if run else []
        snapshot = (
            f"{self.snapshot} {self.snapshot.digest}" if self.snapshot else f"change {number}"
        )
        return Card(
            dataset.name,
            dataset.kind,
            dataset.licence,
            dataset.guidelines,
            provenance,
            accuracy,
            snapshot.strip(),
        )
