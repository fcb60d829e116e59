import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.db.models import Q
from django.http import Http404
from django.utils.text import slugify

from curation.models import Dataset


class Command(BaseCommand):
    requires_system_checks = []  # they would import every page, and slow each command down
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath",
        "--traceback", "--no-color", "--force-color",
    }  # fmt: skip

    def print_json(self, value: Any) -> None:
        self.stdout.write(json.dumps(value))


class DatasetCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", help="the dataset's short name")


def dataset_named(name: str) -> Dataset:
    datasets = Dataset.objects.filter(is_draft=False)
    if dataset := datasets.filter(Q(slug=name) | Q(slug=slugify(name), name__iexact=name)).first():
        return dataset
    known = ", ".join(datasets.order_by("slug").values_list("slug", flat=True)[:20])
    hint = f"There are: {known}." if known else "`import` creates one."
    raise Http404(f"There is no dataset “{name}”. {hint}")
