from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError

from curation.management import base
from dashboard.curating import undo_import
from jobs.actions import recover_lost


class Command(base.DatasetCommand):
    help = "Take back an import. Examples that were changed since stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("number", type=int, help="as `import` printed it")

    def handle(self, *, dataset: str, number: int, **options: Any) -> None:
        upload = base.dataset_named(dataset).imports.filter(pk=number).first()
        if upload is None:
            raise ValidationError(f"{dataset} has no import {number}.")
        recover_lost()  # an import that was killed is not one to wait for
        count = undo_import(upload, None)
        self.stdout.write(f"Undid the import of {upload.name}: {count:,} examples taken back.")
