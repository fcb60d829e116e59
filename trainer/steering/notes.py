"""What a run leaves in its record for judging later work, so that no model has to be loaded."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from curation.models import Dataset
from curation.portions import within
from trainer.models import Run
from trainer.queries import published_runs
from trainer.steering.language import CHARACTERS_READ, Language

MOST_CHARACTERS = 200_000  # that the language models learn from


class Guess(NamedTuple):
    """The model's answer to an unlabelled training input."""

    output: str
    confidence: float


@dataclass(frozen=True)
class Notes:
    guesses: dict[int, Guess]  # by task
    language: Language | None
    longest_input: int


def store_notes(run: Run, guesses: Mapping[int, Guess], pairs: Sequence[Sequence[str]]) -> None:
    """`pairs` are training examples, in random order."""
    kept = within(pairs, _characters_read, MOST_CHARACTERS)
    content = json.dumps({"guesses": guesses, "pairs": kept})
    default_storage.save(_name(run.record), ContentFile(content.encode()))


def latest_run(dataset: Dataset) -> Run | None:
    return published_runs(dataset).defer("curve").first()


def notes_of(run: Run | None) -> Notes:
    return _read(run.record if run else "")


@lru_cache(maxsize=8)
def _read(record: str) -> Notes:
    if not record or not default_storage.exists(_name(record)):
        return Notes({}, None, 0)
    with default_storage.open(_name(record)) as file:
        stored = json.load(file)
    guesses = {int(task): Guess(*guess) for task, guess in stored["guesses"].items()}
    longest = max((len(input) for input, _ in stored["pairs"]), default=0)
    return Notes(guesses, Language.of(stored["pairs"]), longest)


def _characters_read(pair: Sequence[str]) -> int:
    return sum(min(len(text), CHARACTERS_READ) for text in pair)


def _name(record: str) -> str:
    return f"{record}/steering.json"
