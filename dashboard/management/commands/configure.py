from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.db import transaction

from curation.actions.datasets import describe_dataset
from curation.management import base
from labeling.actions.policy import set_policy
from labeling.models import Policy
from payments.actions.terms import set_terms
from payments.models import Terms
from payments.money import with_currency
from trainer.actions import set_plan
from trainer.models import Plan


class Command(base.DatasetCommand):
    help = "Show or change a dataset's pay, quality and training settings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--rate", help="for an accepted answer, such as 0.30")
        add("--propose-rate", help="for a proposal; `none` follows --rate")
        add("--relabel-rate", help="for a relabel; `none` follows --rate")
        add("--review-rate", help="for a review, whatever it decides")
        add("--length-rate", help="extra for an answer or relabel, per 1,000 input characters")
        add("--review-length-rate", help="the same for a review")
        add("--budget", help="the most that the dataset may ever spend, or `none`")
        add("--hourly-target", help="what an hour of work should earn, or `none`")
        add("--review-days", metavar="N", help="after which unreviewed work is paid")
        add("--appeal-days", metavar="N", help="for which a rejection can be appealed")
        add("--effort", choices=Plan.Effort.values, help="trades training time for accuracy")
        add("--pretrained", metavar="MODEL", help="a seq2seq model's hub name or folder")
        add("--after-changes", type=int, metavar="N", help="retrain after N changes; 0 is never")
        add("--cron", help="also retrain at this time, such as '0 3 * * *'; '' is never")
        add("--time-zone", help="of --cron, such as Europe/Rome")
        add("--most-relabels", type=int, metavar="N", help="relabel tasks open at once")
        add("--ranks-inputs", action=BooleanOptionalAction, help="the most informative go first")
        add("--random-percent", type=int, metavar="N", help="of ranked inputs, left to chance")
        for name in Policy.SETTINGS:
            field: Any = Policy._meta.get_field(name)
            hint = f"{field.verbose_name}: {field.help_text}".replace("%", "%%")
            kind = type(field.get_default())
            reading: Any = {"action": BooleanOptionalAction} if kind is bool else {"type": kind}
            add(f"--{name.replace('_', '-')}", help=hint, **reading)
        add("--guidelines", metavar="TEXT", help="in Markdown")
        add("--licence", help="for the data card, such as cc-by-4.0")

    @transaction.atomic
    def handle(self, **options: Any) -> None:
        def given(*names: str) -> dict[str, Any]:
            return {name: options[name] for name in names if options[name] is not None}

        if options["pretrained"] and Path(options["pretrained"]).is_dir():
            options["pretrained"] = str(Path(options["pretrained"]).resolve())  # for the workers
        dataset = base.dataset_named(options["dataset"])
        terms = set_terms(dataset, **given(*Terms.AMOUNTS, *Terms.DAYS))
        plan = set_plan(dataset, **given(*Plan.SETTINGS))
        policy = set_policy(dataset, **given(*Policy.SETTINGS))
        describe_dataset(dataset, **given("guidelines", "licence"))

        for name in Terms.AMOUNTS:
            amount = getattr(terms, name)
            self._show(name, "none" if amount is None else with_currency(amount))
        for name in Terms.DAYS:
            self._show(name, getattr(terms, name))
        for name in Plan.SETTINGS:
            self._show(name, getattr(plan, name))
        for name in (*Policy.CONTROLS, *Policy.CHECKS):
            self._show(name, getattr(policy, name))

    def _show(self, name: str, value: object) -> None:
        self.stdout.write(f"{name.replace('_', '-'):20}{value}".rstrip())
