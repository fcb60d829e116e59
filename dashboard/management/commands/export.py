import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError

from curation.management import base
from dashboard.exporting import HUB, Export, ExportForm

FLAGS = {"q": "--search", "version": "--at"}  # Django has taken --version


class Command(base.DatasetCommand):
    help = "Write a dataset's accepted examples to stdout."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--output", type=Path, help="a file, or for `hub` a folder")
        for name, field in ExportForm.base_fields.items():
            parser.add_argument(
                FLAGS.get(name, f"--{name.replace('_', '-')}"),
                dest=f"export_{name}",
                choices=[value for value, _ in getattr(field, "choices", ()) if value] or None,
                metavar=None if hasattr(field, "choices") else name.upper(),
                help=str(field.help_text or field.label or ""),
            )

    def handle(self, *, dataset: str, output: Path | None, **options: Any) -> None:
        form = ExportForm({name: options[f"export_{name}"] for name in ExportForm.base_fields})
        export = Export.requested(base.dataset_named(dataset), form)
        if export.split and not options["export_split"]:
            notice = f"This format has no splits, so it holds only {export.split}. See --split."
            self.stderr.write(notice, style_func=str)
        if export.format == HUB:
            if output is None:
                raise ValidationError("This format is a folder. Name it with --output.")
            export.write_folder(output)
        elif output:
            _write_whole(export, output)
        else:
            sys.stdout.buffer.writelines(export.blocks())


def _write_whole(export: Export, path: Path) -> None:
    """A failed export leaves neither half a file nor a ruined earlier one."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as file:
            file.writelines(export.blocks())
        return
    path = path.resolve()
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines(export.blocks())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
