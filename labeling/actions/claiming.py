"""Handing out tasks. Each labeling action locks the dataset's terms first, so they take turns."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset
from labeling.models import Assignment, Task
from labeling.queries import held_in, is_still_wanted, tasks_for
from payments import actions as payments
from payments.models import Terms

LEASE = timedelta(minutes=30)


@transaction.atomic
def claim(dataset: Dataset, user: User, role: str) -> Assignment | None:
    """The task that this person holds, or else the next. None if there is no work or no budget."""
    terms = payments.lock_terms(dataset)
    held = held_in(dataset).select_related("task__example", "task__submission")
    if assignment := held.filter(user=user, task__role=role).first():
        renew(assignment)
        return assignment
    # A lease runs out only when someone else comes for work, so a late answer is rarely lost.
    for overdue in held.filter(expires_at__lt=timezone.now()):
        _give_back(terms, overdue, Assignment.State.EXPIRED)
    task = tasks_for(dataset, user, role).select_related("example", "submission").first()
    return assign(terms, task, user) if task else None


def assign(terms: Terms, task: Task, user: User) -> Assignment | None:
    """Fix the price and reserve it, with that of the review. None if the budget is too small."""
    if task.submission:
        reference = task.submission.assignment.review_reference
        price = payments.reprice(terms, reference, terms.review_rate)
    elif terms.affords(terms.rate + terms.review_rate):
        price = terms.rate
    else:
        return None
    task.state = Task.State.HELD
    task.save()
    assignment = task.assignments.create(user=user, price=price, expires_at=timezone.now() + LEASE)
    if not task.submission:
        payments.reserve(
            terms,
            {assignment.answer_reference: price, assignment.review_reference: terms.review_rate},
        )
    return assignment


def renew(assignment: Assignment) -> None:
    assignment.expires_at = timezone.now() + LEASE
    assignment.save(update_fields=["expires_at"])


@transaction.atomic
def skip(assignment: Assignment) -> None:
    terms = lock(assignment)
    if assignment.state == Assignment.State.HELD:
        _give_back(terms, assignment, Assignment.State.SKIPPED)


def lock(assignment: Assignment) -> Terms:
    """Wait for our turn, then see what became of the assignment meanwhile."""
    terms = payments.lock_terms(assignment.task.dataset)
    assignment.refresh_from_db(fields=["state"])
    return terms


def finish(assignment: Assignment) -> None:
    if assignment.state != Assignment.State.HELD:
        raise ValidationError(
            f"This task is no longer yours: it was {assignment.state}. Take the next one.",
            code="conflict",
        )
    assignment.state = Assignment.State.FINISHED
    assignment.save(update_fields=["state"])


def move(task: Task, state: Task.State) -> None:
    task.state = state
    task.save(update_fields=["state"])


def reopen(task: Task) -> None:
    move(task, Task.State.OPEN if is_still_wanted(task) else Task.State.CANCELLED)


def _give_back(terms: Terms, assignment: Assignment, state: Assignment.State) -> None:
    assignment.state, assignment.expires_at = state, timezone.now()
    assignment.save(update_fields=["state", "expires_at"])
    payments.release(terms, assignment.answer_reference, assignment.review_reference)
    reopen(assignment.task)
