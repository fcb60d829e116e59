import heapq
from collections.abc import Iterator
from itertools import groupby
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from curation.models import Dataset, Report, Snapshot
from curation.queries.states import State, accepted_at
from curation.validation import check_text

DIFFERENCES_LISTED = 200


class Difference(TypedDict):
    id: int
    what: str  # added, changed or removed
    input: str
    split: str
    before: str | None
    after: str | None


def versions_of(dataset: Dataset) -> QuerySet[Snapshot]:
    return dataset.snapshots.exclude(name="").order_by("-number")


def find_snapshot(dataset: Dataset, reference: str) -> Snapshot:
    """By the name of a version, or by the snapshot's number."""
    check_text(reference, "The version")
    if reference.isascii() and reference.isdigit() and len(reference) < 16:
        snapshot = dataset.snapshots.filter(number=int(reference)).first()
    else:
        snapshot = versions_of(dataset).filter(name=reference).first()
    if snapshot is None:
        raise Http404(f"{dataset.slug} has no version or snapshot “{reference}”.")
    return snapshot


def find_comparison(dataset: Dataset, report_id: int) -> Report:
    return get_object_or_404(dataset.reports, kind=Report.Kind.COMPARISON, pk=report_id)


def number_of(dataset: Dataset, reference: str) -> int:
    return dataset.head if reference in ("", "now") else find_snapshot(dataset, reference).number


def differences(dataset: Dataset, since: int, until: int) -> Iterator[Difference]:
    """How the accepted examples differ after two changes."""
    sides = (
        ((state.id, "before", state) for state in accepted_at(dataset, since)),
        ((state.id, "after", state) for state in accepted_at(dataset, until)),
    )
    for _, entries in groupby(heapq.merge(*sides), key=lambda entry: entry[0]):
        states = {side: state for _, side, state in entries}
        before, after = states.get("before"), states.get("after")
        if _content(before) != _content(after):
            example = states.get("after") or states["before"]
            yield Difference(
                id=example.id,
                what="changed" if before and after else "added" if after else "removed",
                input=example.input,
                split=example.split,
                before=before.output if before else None,
                after=after.output if after else None,
            )


def compare(dataset: Dataset, since: int, until: int) -> dict[str, Any]:
    counts = {"added": 0, "changed": 0, "removed": 0}
    listed = []
    for difference in differences(dataset, since, until):
        counts[difference["what"]] += 1
        if counts[difference["what"]] <= DIFFERENCES_LISTED:
            listed.append(difference)
    return {**counts, "differences": listed}


def _content(state: State | None) -> tuple[str | None, str, str] | None:
    return (state.output, state.alternatives, state.metadata) if state else None
