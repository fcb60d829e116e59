from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from curation.access import open_dataset
from curation.models import Dataset, Example, Role, Status
from curation.queries.examples import MOST_COUNTED
from labeling.models import UNFINISHED, Assignment, Submission, Task

SKIP_LASTS = timedelta(hours=1)


@dataclass(frozen=True)
class Workload:
    """Counts stop at MOST_COUNTED."""

    tasks: int
    relabels: int
    reviews: int


def open_assignment(user: User, assignment_id: int) -> Assignment:
    """One of this person's own, in a dataset where they still have the role for it."""
    own = Assignment.objects.filter(pk=assignment_id, user=user)
    assignment = own.select_related("task__dataset", "task__example", "task__submission").first()
    if assignment is None:
        raise Http404("You have no such assignment.")
    task = assignment.task
    task.dataset = open_dataset(user, task.dataset.slug, Role(task.role))
    return assignment


def held_in(dataset: Dataset) -> QuerySet[Assignment]:
    held = Task.objects.filter(
        dataset=dataset, role__in=[Role.CONTRIBUTOR, Role.REVIEWER], state=Task.State.HELD
    )
    return Assignment.objects.filter(task__in=held, state=Assignment.State.HELD)


def open_tasks(dataset: Dataset, role: str) -> QuerySet[Task]:
    return Task.objects.filter(dataset=dataset, role=role, state=Task.State.OPEN)


def tasks_for(dataset: Dataset, user: User, role: str) -> QuerySet[Task]:
    """In the order to hand them out. Not what this person wrote, has tried or has just skipped."""
    tried = Q(state=Assignment.State.FINISHED) | Q(
        state=Assignment.State.SKIPPED, expires_at__gt=timezone.now() - SKIP_LASTS
    )
    tasks = open_tasks(dataset, role).exclude(
        Exists(Assignment.objects.filter(tried, task=OuterRef("pk"), user=user))
    )
    if role == Role.REVIEWER:
        own = Submission.objects.filter(pk=OuterRef("submission"), assignment__user=user)
        tasks = tasks.exclude(Exists(own))
    return tasks.order_by("rank", "id")


def is_still_wanted(task: Task) -> bool:
    example = Example.objects.filter(pk=task.example_id or 0)
    match task.kind:
        case Task.Kind.ANSWER:
            return example.filter(status=Status.UNLABELLED).exists()
        case Task.Kind.RELABEL:
            return example.filter(change=task.questioned_id or 0).exists()
    return task.kind == Task.Kind.REVIEW


def unfinished_relabels(dataset: Dataset) -> QuerySet[Task]:
    return Task.objects.filter(dataset=dataset, kind=Task.Kind.RELABEL, state__in=UNFINISHED)


def count_waiting(dataset: Dataset, role: str) -> int:
    states = [Task.State.OPEN, Task.State.HELD]
    return Task.objects.filter(dataset=dataset, role=role, state__in=states)[:MOST_COUNTED].count()


def workload_of(dataset: Dataset) -> Workload:
    return Workload(
        tasks=count_waiting(dataset, Role.CONTRIBUTOR),
        relabels=unfinished_relabels(dataset)[:MOST_COUNTED].count(),
        reviews=count_waiting(dataset, Role.REVIEWER),
    )


def submissions_of(user: User) -> QuerySet[Submission]:
    submissions = Submission.objects.filter(assignment__user=user).order_by("-id")
    return submissions.select_related("assignment__task__dataset").prefetch_related("reviews")
