from argparse import ArgumentParser
from functools import partial
from typing import Any

from curation.management import base
from curation.models import Dataset
from jobs.actions import recover_lost
from jobs.foreground import in_turn, run_here
from trainer.actions import job_key, request_run
from trainer.figures import describe
from trainer.models import Plan, Run
from trainer.queries import runs_of


class Command(base.DatasetCommand):
    help = "Train a model here, and publish its accuracy. Needs no server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--reverse", action="store_true", help="learn to give the input for an output")
        add("--seed", type=int, default=0)
        add("--effort", choices=Plan.Effort.values, default="", help="for this run only")
        add("--force", action="store_true", help="train even if nothing has changed")
        add("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        dataset = base.dataset_named(options["dataset"])
        choices = {name: options[name] for name in ("reverse", "seed", "effort", "force")}
        run = self._finished(dataset, choices)
        result = run.result or {}
        if options["json"]:
            snapshot = run.snapshot.digest if run.snapshot else None
            self.print_json({**result, "run": run.number, "snapshot": snapshot, **run.recipe})
        else:
            self.stdout.write(f"{run} learned from {result['trained_on']:,} examples.")
            self.stdout.write("\n".join(describe(run)))
        for notice in (*result["notices"], run.verdict):
            self.stderr.write(notice, style_func=str)

    def _finished(self, dataset: Dataset, choices: dict[str, Any]) -> Run:
        recover_lost()  # so that a run whose command was killed is resumed, not waited for
        run = in_turn(job_key(dataset), partial(request_run, dataset, queues=(), **choices))
        if run.result:
            self.stderr.write(f"Nothing has changed since {run}; see --force.", style_func=str)
        run_here(run.job)
        return runs_of(dataset).get(pk=run.pk)
