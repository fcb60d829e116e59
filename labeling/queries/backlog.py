"""What waits in a dataset, and since when."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min, QuerySet
from django.shortcuts import get_object_or_404

from curation.models import Dataset, Role
from curation.queries.examples import MOST_COUNTED, count_conflicts, open_conflicts
from labeling.models import UNFINISHED, Assignment, Task

WAITING = (Task.State.OPEN, Task.State.HELD)


@dataclass(frozen=True)
class Workload:
    """Counts stop at MOST_COUNTED."""

    tasks: int
    relabels: int
    reviews: int


@dataclass(frozen=True)
class Queue:
    count: int  # stops at MOST_COUNTED
    since: datetime | None


def waiting_tasks(dataset: Dataset, role: str) -> QuerySet[Task]:
    return Task.objects.filter(dataset=dataset, role=role, state__in=WAITING, is_gold=False)


def count_waiting(dataset: Dataset, role: str) -> int:
    return waiting_tasks(dataset, role)[:MOST_COUNTED].count()


def relabels_of(dataset: Dataset) -> QuerySet[Task]:
    return Task.objects.filter(dataset=dataset, kind=Task.Kind.RELABEL)


def unfinished_relabels(dataset: Dataset) -> QuerySet[Task]:
    return relabels_of(dataset).filter(state__in=UNFINISHED)


def open_reports(dataset: Dataset) -> QuerySet[Assignment]:
    tasks = Task.objects.filter(dataset=dataset, role=Role.CONTRIBUTOR, state=Task.State.REPORTED)
    reports = Assignment.objects.filter(task__in=tasks, state=Assignment.State.REPORTED)
    return reports.select_related("task__example").order_by("id")


def find_report(dataset: Dataset, report_id: int) -> Assignment:
    return get_object_or_404(Assignment, dataset=dataset, pk=report_id, state="reported")


def workload_of(dataset: Dataset) -> Workload:
    return Workload(
        tasks=count_waiting(dataset, Role.CONTRIBUTOR),
        relabels=unfinished_relabels(dataset)[:MOST_COUNTED].count(),
        reviews=count_waiting(dataset, Role.REVIEWER),
    )


def backlog_of(dataset: Dataset) -> dict[str, Queue]:
    reviews = waiting_tasks(dataset, Role.REVIEWER)
    oldest_conflict = open_conflicts(dataset).values_list("change__created_at", flat=True).first()
    return {
        "answers": _queue(waiting_tasks(dataset, Role.CONTRIBUTOR).filter(kind=Task.Kind.ANSWER)),
        "reviews": _queue(reviews.filter(kind=Task.Kind.REVIEW)),
        "relabels": _queue(unfinished_relabels(dataset)),
        "appeals": _queue(reviews.filter(kind=Task.Kind.APPEAL)),
        "conflicts": Queue(count_conflicts(dataset), oldest_conflict),
        "reports": _queue(open_reports(dataset), since="expires_at"),
    }


def _queue(rows: QuerySet[Task] | QuerySet[Assignment], since: str = "opened_at") -> Queue:
    counted = rows.values(since)[:MOST_COUNTED]
    return Queue(**counted.aggregate(count=Count(since), since=Min(since)))
