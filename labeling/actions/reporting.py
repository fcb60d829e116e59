"""Reporting a bad input, and deciding the report."""

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User
from curation.actions import editing
from curation.models import Role
from curation.queries.examples import examples_of
from curation.validation import check_text
from fastorm.writes import store
from labeling.actions import flow
from labeling.actions.claiming import check_may_pass_over
from labeling.actions.opening import follow_change
from labeling.models import IN_HAND, Assignment, Task

MOST_OPEN_REPORTS = 20


@transaction.atomic
def report_input(assignment: Assignment, reason: str) -> None:
    """Nobody else gets the task until a reviewer has looked at the report."""
    check_text(reason, "The reason")
    terms = flow.lock(assignment)
    if assignment.state == Assignment.State.REPORTED:
        return  # a repeated request
    if assignment.role != Role.CONTRIBUTOR or assignment.task.example_id is None:
        raise ValidationError("Only an input that you were given to answer can be reported.")
    if assignment.state not in IN_HAND:
        raise ValidationError("This task is no longer yours.", code="conflict")
    theirs = Assignment.objects.filter(dataset=assignment.dataset, user=assignment.user)
    if theirs.filter(state="reported", task__state="reported").count() >= MOST_OPEN_REPORTS:
        raise ValidationError(
            f"{MOST_OPEN_REPORTS} of your reports still wait. Skip this one.", code="conflict"
        )
    check_may_pass_over(assignment)
    flow.give_back(terms, assignment, Assignment.State.REPORTED)
    store(assignment, complaint=reason)
    if assignment.task.state in (Task.State.OPEN, Task.State.CANCELLED):
        store(assignment.task, state=Task.State.REPORTED)


@transaction.atomic
def decide_report(report: Assignment, reviewer: User, *, remove: bool) -> None:
    flow.lock(report)
    task = Task.objects.get(pk=report.task_id)
    if task.state != Task.State.REPORTED:
        return  # a repeated request
    if remove:
        example = examples_of(report.dataset, [task.example_id or 0])
        reason = f"Reported: {report.complaint}"
        follow_change(editing.remove(report.dataset, example, reviewer, reason))
    store(task, state=Task.State.OPEN)
    flow.advance(task)
