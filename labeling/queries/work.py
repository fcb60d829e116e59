"""One person's assignments and submissions."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import User
from curation.access import open_dataset
from curation.models import Dataset, Role
from curation.queries.examples import has_input
from curation.validation import check_text
from fastorm.reads import prepared
from labeling.models import Assignment, Review, Submission, Task

UNDO_TIME = timedelta(hours=1)
REASONS_RECALLED = 100


def open_assignment(user: User, assignment_id: int) -> Assignment:
    """One of this person's own, in a dataset where they still have the role for it."""
    assignment = _own.first(assignment_id, user) if assignment_id < 2**63 else None
    if assignment is None:
        raise Http404("You have no such assignment.")
    assignment.user = user
    assignment.dataset = open_dataset(user, assignment.dataset.slug, Role(assignment.role))
    assignment.task.dataset = assignment.dataset
    return assignment


@prepared
def _own(assignment_id: int, user: User) -> QuerySet[Assignment]:
    own = Assignment.objects.filter(pk=assignment_id, user=user)
    return own.select_related("dataset", "task__example").defer("dataset__guidelines")


@prepared
def progress_of(assignment_id: int) -> QuerySet[Assignment, tuple[str, float, bool | None]]:
    return Assignment.objects.filter(pk=assignment_id).values_list("state", "seconds", "is_right")


@prepared
def work_on(task: Task) -> QuerySet[Assignment, tuple[Any, ...]]:
    """Each lease's state, with the status, judge and output of its answer."""
    answer = ("submission__status", "submission__judge", "submission__output")
    return Assignment.objects.filter(task=task).values_list("state", *answer)


@prepared
def with_its_answer(review_task_id: int) -> QuerySet[Task]:
    answer = ("submission__assignment__user", "submission__task", "submission__author")
    return Task.objects.filter(pk=review_task_id).select_related(*answer)


@prepared
def reviews_of(submission: Submission) -> QuerySet[Review]:
    return Review.objects.filter(submission=submission).select_related("assignment").order_by("id")


def other_answers(submission: Submission, *statuses: str) -> list[Submission]:
    answers = _answers_to(submission.task_id)
    return [other for other in answers if other.pk != submission.pk and other.status in statuses]


@prepared
def _answers_to(task_id: int) -> QuerySet[Submission]:
    return Submission.objects.filter(task=task_id).order_by("id")


def submissions_of(user: User, status: str = "") -> QuerySet[Submission]:
    submissions = Submission.objects.filter(author=user).order_by("-id")
    if status:
        submissions = submissions.filter(status=status)
    return submissions.select_related("assignment", "dataset", "task").prefetch_related("reviews")


def open_submission(user: User, submission_id: int) -> Submission:
    """Also after its author has left the dataset, so that they can still appeal."""
    return get_object_or_404(submissions_of(user), pk=submission_id)


def untriaged() -> QuerySet[Submission]:
    return Submission.objects.filter(status=Submission.Status.WAITING, risk=None)


def is_last_answer(submission: Submission) -> bool:
    theirs = Submission.objects.filter(author=submission.author_id, dataset=submission.dataset_id)
    return not theirs.filter(submitted_at__gt=submission.submitted_at).exists()


def undoable_of(dataset: Dataset, user: User, role: str) -> Submission | Review | None:
    """The person's last answer or decision, if it may still be open to second thoughts."""
    if role == Role.REVIEWER:
        done = Assignment.objects.filter(user=user, dataset=dataset, role=role, state="finished")
        recent = Review.objects.filter(created_at__gt=timezone.now() - UNDO_TIME)
        return recent.filter(assignment__in=done.order_by("-id")[:1]).first()
    last = Submission.objects.filter(author=user, dataset=dataset).order_by("submitted_at").last()
    return last if last and last.status == Submission.Status.WAITING else None


def is_known_input(dataset: Dataset, text: str) -> bool:
    check_text(text, "The input", may_be_blank=True)
    proposed = Submission.objects.filter(proposed_key=dataset.key_of(text))
    return has_input(dataset, text) or proposed.exists()


def rivals_of(task: Task) -> list[str]:
    """What a reviewer can compare with: other people's answers, or the gold one."""
    if (submission := task.submission) is None:
        return []
    answered = submission.task
    if answered.is_gold and answered.example:
        return answered.example.outputs
    return [other.best_output for other in other_answers(submission, "waiting", "approved")]


def recent_reasons(dataset: Dataset, reviewer: User) -> list[str]:
    latest = Assignment.objects.filter(user=reviewer, dataset=dataset, role=Role.REVIEWER)
    reviews = Review.objects.filter(assignment__in=latest.order_by("-id")[:REASONS_RECALLED])
    return list(dict.fromkeys(reviews.exclude(reason="").values_list("reason", flat=True)))
