"""The inputs that wait for an answer. However many there are, only a sample is ever read."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet

from curation.models import Dataset, Role, Status
from curation.splits import HELD_OUT, Split
from labeling.models import Task
from labeling.queries.backlog import WAITING, waiting_tasks


class Waiting(NamedTuple):
    task: int
    input: str


def count_unlabelled(dataset: Dataset, *splits: str) -> int:
    return sum(dataset.counts.get(split, {}).get(Status.UNLABELLED, 0) for split in splits)


def held_out_by_chance(dataset: Dataset, most: int) -> list[int]:
    """By the salted hash of the input: a random order that is the same after every run."""
    if not count_unlabelled(dataset, *HELD_OUT):
        return []
    tasks = _answer_tasks(dataset).filter(example__split__in=HELD_OUT)
    return list(tasks.order_by("example__key").values_list("pk", flat=True)[:most])


def held_out_among_next(dataset: Dataset, count: int) -> int:
    coming = _answer_tasks(dataset).filter(state=Task.State.OPEN).order_by("rank", "id")
    splits = coming.values_list("example__split", flat=True)[:count]
    return sum(split in HELD_OUT for split in splits)


def training_by_chance(dataset: Dataset, most: int, start: bytes) -> list[Waiting]:
    """In the order of their hashes, from `start` round to it again."""
    tasks = _answer_tasks(dataset).filter(example__split=Split.TRAIN).order_by("example__key")
    found = _first(tasks.filter(example__key__gte=start), most)
    return found + _first(tasks.filter(example__key__lt=start), most - len(found))


def training_by_age(dataset: Dataset, most: int) -> list[Waiting]:
    tasks = _answer_tasks(dataset).filter(example__split=Split.TRAIN)
    return _first(tasks.order_by("id"), most)


def tasks_of(examples: Collection[int]) -> list[int]:
    tasks = Task.objects.filter(example__in=examples, kind=Task.Kind.ANSWER, is_gold=False)
    return list(tasks.filter(state__in=WAITING).order_by("id").values_list("pk", flat=True))


def _answer_tasks(dataset: Dataset) -> QuerySet[Task]:
    return waiting_tasks(dataset, Role.CONTRIBUTOR).filter(kind=Task.Kind.ANSWER)


def _first(tasks: QuerySet[Task], most: int) -> list[Waiting]:
    return list(map(Waiting._make, tasks.values_list("pk", "example__input")[:most]))
