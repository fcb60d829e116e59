"""What is kept of a run besides its model: its validation answers and what its inputs were like.

The engine hands over no answer to a test example, so none can reach a page.
"""

import json
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from curation.text import comparable, same
from trainer.engine import protocol
from trainer.engine.examples import split_rows
from trainer.engine.rouge import rouge
from trainer.insight.drift import Profile
from trainer.models import Run

_stemming = threading.Lock()  # ROUGE's stemmer keeps its state in one object


class Answered(NamedTuple):
    """A validation example as it was then, and the model's answer."""

    id: int
    input: str
    accepted: Sequence[str]
    prediction: str
    score: float  # from 0 to 1, by the dataset's measure

    def with_prediction(self, prediction: str, measure: str) -> Answered:
        if measure == "accuracy":
            score = float(any(same(prediction, output) for output in self.accepted))
        else:
            with _stemming:
                score = rouge(prediction, self.accepted)[measure]
        return self._replace(prediction=prediction, score=score)


def store_record(run: Run, folder: Path) -> None:
    """From the folder of a finished training process."""
    side = "output" if run.reverse else "input"
    rows = _lines(folder / protocol.SNAPSHOT)
    profile = Profile.of(row[side] for row in rows if row["split"] == "train")
    for name, content in (("answers", list(_answers(run, folder))), ("inputs", profile)):
        default_storage.save(f"{run.record}/{name}.json", ContentFile(json.dumps(content).encode()))


def answers_of(run: Run) -> list[Answered]:
    return [Answered(*row) for row in _read(run, "answers")]


def training_inputs_of(run: Run) -> Profile:
    lengths, characters = _read(run, "inputs")
    return Profile({int(length): count for length, count in lengths.items()}, characters)


def _read(run: Run, name: str) -> Any:
    if not run.record:
        cause = "are no longer kept" if run.result else "come when it has finished"
        raise ValidationError(f"The answers of run {run.number} {cause}.", code="conflict")
    with default_storage.open(f"{run.record}/{name}.json") as file:
        return json.load(file)


def _answers(run: Run, folder: Path) -> Iterator[Answered]:
    predictions = {row["id"]: row["prediction"] for row in _lines(folder / protocol.PREDICTIONS)}
    rows = [row for row in _lines(folder / protocol.SNAPSHOT) if row["id"] in predictions]
    if run.reverse:  # any input that has the output is a right answer, in whichever split
        asked = {comparable(row["output"]) for row in rows}
        rows = [
            row
            for row in _lines(folder / protocol.SNAPSHOT)
            if asked.intersection(map(comparable, [row["output"], *row["alternatives"]]))
        ]
    for example in split_rows(rows, reverse=run.reverse).validation:
        if example.id in predictions:
            blank = Answered(example.id, example.input, example.accepted, "", 0)
            yield blank.with_prediction(predictions[example.id], run.dataset.traits.measure)


def _lines(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        yield from map(json.loads, file)
