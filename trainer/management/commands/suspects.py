from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError

from curation.management import base
from curation.queries.examples import suspects_of
from trainer.queries import served_run

FIELDS = ("id", "input", "output", "suggestion", "score", "doubts")
TABLE_ROWS = 20


class Command(base.DatasetCommand):
    help = "List training examples, the least believable first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--limit", type=int, help=f"default: {TABLE_ROWS}, or all with --json")
        parser.add_argument("--json", action="store_true", help="as JSON Lines")

    def handle(self, *, limit: int | None, json: bool, **options: Any) -> None:
        if limit is not None and not 0 <= limit < 2**63:
            raise ValidationError("--limit is a number of examples, from 0 up.")
        dataset = base.dataset_named(options["dataset"])
        served_run(dataset)
        rows = suspects_of(dataset).values(*FIELDS)
        if json:
            for row in rows[:limit].iterator():
                self.print_json(row)
            return
        self.stdout.write("score\tinput\toutput\tsuggestion")
        for row in rows[: TABLE_ROWS if limit is None else limit]:
            texts = (" ".join(row[name].split()) for name in ("input", "output", "suggestion"))
            self.stdout.write("\t".join([f"{row['score']:.2f}", *texts]))
