from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from curation.actions.datasets import describe_dataset
from curation.management import base
from payments.actions import set_terms
from payments.money import format_amount
from trainer.actions import set_plan
from trainer.models import Plan


class Command(base.DatasetCommand):
    help = "Show or change a dataset's pay and training settings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--rate", help="for an accepted answer, such as 0.30")
        add("--review-rate", help="for a review, whatever it decides")
        add("--budget", help="the most that the dataset may ever spend, or `none`")
        add("--effort", choices=Plan.Effort.values, help="trades training time for accuracy")
        add("--pretrained", metavar="MODEL", help="a seq2seq model's hub name or folder")
        add("--after-changes", type=int, metavar="N", help="retrain after N changes; 0 is never")
        add("--cron", help="also retrain at this time, such as '0 3 * * *'; '' is never")
        add("--time-zone", help="of --cron, such as Europe/Rome")
        add("--most-relabels", type=int, metavar="N", help="relabel tasks open at once")
        add("--guidelines", metavar="TEXT", help="in Markdown")
        add("--licence", help="for the data card, such as cc-by-4.0")

    @transaction.atomic
    def handle(self, **options: Any) -> None:
        def given(*names: str) -> dict[str, Any]:
            return {name: options[name] for name in names if options[name] is not None}

        if options["pretrained"] and Path(options["pretrained"]).is_dir():
            options["pretrained"] = str(Path(options["pretrained"]).resolve())  # for the workers
        dataset = base.dataset_named(options["dataset"])
        terms = set_terms(dataset, **given("rate", "review_rate", "budget"))
        plan = set_plan(dataset, **given(*Plan.SETTINGS))
        describe_dataset(dataset, **given("guidelines", "licence"))

        for name in ("rate", "review_rate", "budget"):
            amount = getattr(terms, name)
            shown = "none" if amount is None else f"{format_amount(amount)} {settings.CURRENCY}"
            self._show(name, shown)
        for name in Plan.SETTINGS:
            self._show(name, getattr(plan, name))

    def _show(self, name: str, value: object) -> None:
        self.stdout.write(f"{name.replace('_', '-'):15}{value}".rstrip())
