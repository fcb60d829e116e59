from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404

from curation.actions.datasets import create_dataset
from curation.forms import read_options
from curation.kinds import Kind
from curation.management import base
from curation.models import Dataset, Import
from curation.queries.previewing import Preview, preview_of
from curation.splits import Split
from dashboard.curating import import_path
from jobs.actions import recover_lost

ROLES = ("input", "output", "split")


class Command(base.DatasetCommand):
    help = "Import a file or a folder, all or nothing. Creates the dataset if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("file", type=Path)
        add("--kind", choices=Kind.values, help="of a new dataset (default: pairs)")
        add("--split", choices=Split.values, default="", help="for rows that name none")
        add("--encoding", default="", help="such as cp1252 (default: UTF-8)")
        add("--no-header", dest="header", action="store_false", help="the first row is data")
        add("--separator", default="", help="tab, comma, semicolon, space, none, or the text")
        add("--quotes", choices=["csv", "keep"], default="", help="they wrap cells, or are text")
        for role in ROLES:
            add(f"--{role}-column", default="", metavar="NAME")
        add("--group-column", default="", metavar="NAME", help="a group's rows share a split")
        add("--sheet", default="", help="of a workbook")
        add("--skip-refused", action="store_true", help="import the good rows all the same")
        add(
            "--dry-run",
            action="store_true",
            help="show the first rows and the report; keep nothing",
        )
        add("--json", action="store_true")

    def handle(self, *, file: Path, **options: Any) -> None:
        file.stat()  # fails in plain words if it is not there
        recover_lost()  # an import that was killed does not hold the name
        dataset = _find_or_create(options["dataset"], options["kind"])
        choices = {name: options[name] for name in ("split", "skip_refused", "dry_run")}
        upload = import_path(dataset, file, read_options(options), **choices)
        if options["json"]:
            report = {name: getattr(upload, name) for name in (*Import.TALLIES, "refusals")}
            self.print_json({"dataset": dataset.slug, "import": upload.pk, **report})
        else:
            if upload.dry_run:
                self._print_preview(preview_of(upload, read_options(options), file))
            self._print_report(upload)
        if upload.refused and not upload.skip_refused:
            raise ValidationError("Refused rows would stop this import. See --skip-refused.")

    def _print_preview(self, preview: Preview) -> None:
        columns = {role: getattr(preview.options, f"{role}_column") for role in ROLES}
        mapping = ", ".join(f"{role} from {name!r}" for role, name in columns.items() if name)
        self.stdout.write(f"{preview.format}: {mapping}")
        for record in preview.records[:5]:
            outputs = " | ".join(f"{output!r:.60}" for output in record.outputs) or "(a task)"
            self.stdout.write(f"  line {record.line}: {record.input!r:.60} -> {outputs}")

    def _print_report(self, upload: Import) -> None:
        title = (
            "Dry run, nothing kept"
            if upload.dry_run
            else f"Import {upload.pk} into {upload.dataset.slug}"
        )
        self.stdout.write(
            f"{title}: {upload.added:,} added, {upload.tasks:,} new tasks, "
            f"{upload.duplicate:,} duplicate, {upload.conflicting:,} conflicting, "
            f"{upload.refused:,} refused."
        )
        if upload.amended:
            self.stdout.write(f"{upload.amended:,} known examples got new metadata.")
        if upload.split_kept:
            self.stdout.write(
                f"{upload.split_kept:,} rows put a known input in another split. An example stays "
                "in its split; within one file, test beats validation beats train."
            )
        for refusal in upload.refusals:
            self.stdout.write("  line {line}: {reason}".format(**refusal))


def _find_or_create(name: str, kind: str | None) -> Dataset:
    try:
        dataset = base.dataset_named(name)
    except Http404:
        return create_dataset(None, name=name, kind=kind or Kind.PAIRS, is_draft=True)
    if kind and kind != dataset.kind:
        raise ValidationError(f"{dataset.slug} holds {dataset.kind}, and its kind cannot change.")
    return dataset
