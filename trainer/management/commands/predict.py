import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import batched
from typing import Any

from django.core.exceptions import ValidationError

from curation.management import base
from curation.models import Dataset
from trainer.engine.errors import EngineError
from trainer.files import local_folder
from trainer.models import Run
from trainer.queries import model_of, runs_of, served_run
from trainer.serving.predicting import MOST_ANSWERS
lazy from trainer.engine.models import load


class Command(base.DatasetCommand):
    help = "Answer each line of stdin with one line on stdout."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--reverse", action="store_true", help="use the model of `train --reverse`")
        add("--run", type=int, metavar="N", help="use the model of this run, not the served one")
        add("--json", action="store_true", help="print answers with confidences, as JSON Lines")
        add("--n-best", type=int, default=1, metavar="N", help="answers per input; implies --json")

    def handle(self, *, dataset: str, reverse: bool, n_best: int, **options: Any) -> None:
        if not 1 <= n_best <= MOST_ANSWERS:
            raise ValidationError(f"--n-best is from 1 to {MOST_ANSWERS}.")
        run = _chosen_run(base.dataset_named(dataset), options["run"], reverse=reverse)
        try:
            model = load(local_folder(model_of(run)))
            for inputs in batched(_input_lines(), 1 if sys.stdin.isatty() else 512):
                for text, answers in zip(inputs, model.predict(inputs, n_best), strict=True):
                    self._print(text, answers, as_json=options["json"] or n_best > 1)
                sys.stdout.flush()
        except EngineError as error:
            raise ValidationError(str(error)) from None

    def _print(self, text: str, answers: list[Any], *, as_json: bool) -> None:
        if answers[0].truncated:
            self.stderr.write(f"Too long for the model to take whole: {text[:40]}…", style_func=str)
        if as_json:
            listed = [{"output": each.text, "confidence": each.confidence} for each in answers]
            self.print_json({"input": text, "answers": listed})
        else:
            print(answers[0].text.replace("\r", r"\r").replace("\n", r"\n"))


def _chosen_run(dataset: Dataset, number: int | None, *, reverse: bool) -> Run:
    if number is None:
        return served_run(dataset, reverse=reverse)
    if run := runs_of(dataset).filter(number=number).first():
        return run
    raise ValidationError(f"There is no run {number}.")


def _input_lines() -> Iterator[str]:
    for number, line in enumerate(sys.stdin.buffer, start=1):
        try:
            yield line.decode("utf-8-sig").removesuffix("\n").removesuffix("\r")
        except UnicodeDecodeError:
            raise ValidationError(f"line {number} of the input is not UTF-8.") from None
