"""A dataset as it was after any change, streamed without holding a transaction open."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from curation.models import Dataset, Example, Revision, Status
from curation.queries.examples import all_examples

_CONTENT = ("output", "alternatives", "metadata", "status", "author_id")
_CHARACTERS_AT_ONCE = 4_000_000
_MOST_AT_ONCE = 10_000


class State(NamedTuple):
    id: int
    input: str
    split: str
    output: str | None
    alternatives: str
    metadata: str
    status: str
    author_id: int | None
    number: int | None  # of the change that gave it this content


def states_at(
    dataset: Dataset, number: int, among: QuerySet[Example] | None = None
) -> Iterator[State]:
    """The examples that existed after change `number`, in the order in which they were added."""
    examples = all_examples(dataset) if among is None else among
    rows = examples.order_by("id").values_list("id", "input", "split", *_CONTENT, "change__number")
    last_id, size = 0, 100
    while batch := list(map(State._make, rows.filter(id__gt=last_id)[:size])):
        last_id = batch[-1].id
        size = _next_size(batch)
        later = {state.id for state in batch if state.number is None or state.number > number}
        if later:
            batch = _rewound(batch, later, number)
        yield from (state for state in batch if state.status != _WITHDRAWN)


def accepted_at(dataset: Dataset, number: int) -> Iterator[State]:
    accepted = Status.ACCEPTED.value
    return (state for state in states_at(dataset, number) if state.status == accepted)


_WITHDRAWN = Status.WITHDRAWN.value  # an enum member is slow to look up a million times


def _rewound(batch: list[State], later: set[int], number: int) -> list[State]:
    revisions = Revision.objects.filter(example__in=later, change__number__lte=number)
    rows = revisions.order_by("id").values_list("example_id", *_CONTENT, "change__number")
    then = {example_id: content for example_id, *content in rows}  # the latest of each stays
    return [
        State(*state[:3], *then[state.id]) if state.id in later else state
        for state in batch
        if state.id not in later or state.id in then
    ]


def _next_size(batch: list[State]) -> int:
    """Long texts come in smaller batches, so memory stays flat."""
    sample = batch[:: len(batch) // 100 + 1]
    length = sum(len(row.input) + len(row.output or "") + len(row.metadata) for row in sample)
    return max(10, min(_MOST_AT_ONCE, _CHARACTERS_AT_ONCE * len(sample) // length))
