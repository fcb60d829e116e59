from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404

from curation.models import Change, Conflict, Dataset, Example, Revision, Status
from curation.splits import HELD_OUT
from fastorm.reads import prepared

MOST_COUNTED = 10_000


def hidden_changes(dataset: Dataset) -> QuerySet[Change]:
    return Change.objects.filter(dataset=dataset, number=None)


def all_examples(dataset: Dataset, ids: Collection[int] | None = None) -> QuerySet[Example]:
    if ids is None:
        return Example.objects.filter(dataset=dataset)
    # The + 0 makes the database fetch them by id, and not walk an index of the whole dataset.
    examples = Example.objects.filter(pk__in=ids or [0]).alias(owner=F("dataset_id") + 0)
    return examples.filter(owner=dataset.pk)


def visible(dataset: Dataset, examples: QuerySet[Example]) -> QuerySet[Example]:
    """What users can see: nothing of an import that is unfinished or undone."""
    return examples.exclude(status=Status.WITHDRAWN).exclude(change__in=hidden_changes(dataset))


def examples_of(dataset: Dataset, ids: Collection[int] | None = None) -> QuerySet[Example]:
    return visible(dataset, all_examples(dataset, ids))


def find_example(dataset: Dataset, example_id: int) -> Example:
    return get_object_or_404(examples_of(dataset).select_related("change"), pk=example_id)


def find_conflict(dataset: Dataset, conflict_id: int) -> Conflict:
    return get_object_or_404(Conflict, dataset=dataset, pk=conflict_id, change__number__gt=0)


def examples_of_change(change: Change) -> QuerySet[Example]:
    return Example.objects.filter(dataset_id=change.dataset_id, change=change)


def count_by(rows: QuerySet[Any], *columns: str) -> QuerySet[Any, tuple[Any, ...]]:
    # Given bare columns, SQLite would walk the whole dataset's index on them to save a sort.
    return rows.values_list(*map(Lower, columns)).annotate(count=Count("*"))  # type: ignore[no-any-return]


def has_input(dataset: Dataset, text: str) -> bool:
    example = with_key.first(dataset.key_of(text))
    return example is not None and example.change.number is not None


@prepared
def with_key(key: bytes) -> QuerySet[Example]:
    return Example.objects.filter(key=key).select_related("change")


def suspects_of(dataset: Dataset) -> QuerySet[Example]:
    """Training examples that nobody has confirmed, the least believable first."""
    scored = Example.objects.filter(dataset=dataset, score__isnull=False, is_confirmed=False)
    return scored.order_by("-score", "-id")


def open_conflicts(dataset: Dataset) -> QuerySet[Conflict]:
    waiting = Conflict.objects.filter(dataset=dataset, outcome="")
    waiting = waiting.exclude(example__status=Status.WITHDRAWN)
    return waiting.exclude(change__in=hidden_changes(dataset)).order_by("id")


def count_conflicts(dataset: Dataset) -> int:
    return open_conflicts(dataset).order_by()[:MOST_COUNTED].count()


def count_held_out_edits(dataset: Dataset, besides: Iterable[int] = ()) -> int:
    """Held-out examples that were corrected or removed after they had been accepted."""
    held_out = Example.objects.filter(dataset=dataset, split__in=HELD_OUT)
    was_accepted = Revision.objects.filter(example=OuterRef("pk"), status=Status.ACCEPTED)
    as_now = {"output": OuterRef("output"), "alternatives": OuterRef("alternatives")}
    is_changed = Exists(was_accepted.exclude(**as_now))
    edited = held_out.filter(
        Q(is_changed, status=Status.ACCEPTED) | Q(Exists(was_accepted), status=Status.REMOVED)
    )
    return edited.exclude(pk__in=besides).count()


def history_of(example: Example) -> list[Example | Revision]:
    """Newest first, beginning with the example as it is."""
    earlier = example.revisions.select_related("change__author", "change__approver")
    return [example, *earlier.order_by("-id")]
