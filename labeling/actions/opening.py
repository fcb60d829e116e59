"""Opening and closing tasks as examples come, go and fall under suspicion."""

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Value

from curation.actions.datasets import lock_dataset
from curation.bulk import insert_selected, refresh_statistics
from curation.models import Change, Dataset, Example, Revision, Role, Status
from curation.queries.examples import examples_of_change
from labeling.models import UNFINISHED, Exemplar, Task
from labeling.queries.quality import owns
from payments.actions.reserving import lock_terms

RELABEL_RANK = -1  # ahead of new answers: a wrong label does more harm than a missing one


def follow_change(change: Change) -> None:
    """Close the open tasks that the change has overtaken, and open one for each bare input."""
    revised = Revision.objects.filter(replaced_by=change).values("example")
    _to_label().filter(example__in=revised, state=Task.State.OPEN).update(
        state=Task.State.CANCELLED
    )
    if change.author and not owns(change.author, change.dataset):  # an owner vouched for the old
        Exemplar.objects.filter(dataset=change.dataset_id, example__in=revised).delete()
    bare = examples_of_change(change).filter(status=Status.UNLABELLED)
    opened = insert_selected(
        Task,
        _without_task(bare).order_by("id"),
        dataset_id=F("dataset_id"),
        example_id=F("id"),
        kind=Value(Task.Kind.ANSWER.value),
    )
    if opened > 10_000:
        refresh_statistics(Task)


@transaction.atomic
def send_to_relabel(dataset: Dataset, examples: QuerySet[Example], most: int | None = None) -> int:
    """Open a task for each accepted example that has none, in the order given."""
    lock_terms(dataset)
    lock_dataset(dataset)
    secret = Exemplar.objects.filter(dataset=dataset, use=Exemplar.Use.GOLD).values("example")
    doubted = _without_task(examples.filter(status=Status.ACCEPTED).exclude(pk__in=secret))[:most]
    contributors = set(dataset.memberships.filter(role=Role.CONTRIBUTOR).values_list("user")[:2])
    tasks = [
        Task(
            dataset=dataset,
            kind=Task.Kind.RELABEL,
            rank=RELABEL_RANK,
            example_id=example_id,
            questioned_id=change_id,
            barred_id=writer if contributors - {(writer,)} else None,  # unless nobody else could
        )
        for example_id, change_id, writer in doubted.values_list("id", "change_id", "author_id")
    ]
    return len(Task.objects.bulk_create(tasks))


def call_off_relabels(examples: QuerySet[Example]) -> None:
    """Those that nobody has begun."""
    relabels = Task.objects.filter(example__in=examples, kind=Task.Kind.RELABEL)
    relabels.filter(state=Task.State.OPEN).update(state=Task.State.CANCELLED)


def _without_task(examples: QuerySet[Example]) -> QuerySet[Example]:
    return examples.exclude(
        Exists(_to_label().filter(example=OuterRef("pk"), state__in=UNFINISHED))
    )


def _to_label() -> QuerySet[Task]:
    return Task.objects.filter(role=Role.CONTRIBUTOR, is_gold=False)
