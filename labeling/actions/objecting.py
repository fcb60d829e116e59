"""A contributor's second thoughts and objections: taking back, reporting and appealing."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from curation.actions import editing
from curation.models import Role
from curation.queries.examples import examples_of
from curation.validation import check_text
from fastorm.writes import store
from labeling.actions import flow, verdicts
from labeling.actions.claiming import check_may_pass_over
from labeling.actions.opening import follow_change
from labeling.models import IN_HAND, Assignment, Submission, Task
from labeling.queries.quality import standing_of
from labeling.queries.work import is_last_answer
from payments.actions import reserving

Status = Submission.Status
MOST_OPEN_REPORTS = 20


@transaction.atomic
def take_back(assignment: Assignment) -> None:
    """Put the last answer into its author's hands again."""
    terms = flow.lock(assignment)
    submission = Submission.objects.filter(assignment=assignment).first()
    if submission is None:
        raise ValidationError("This assignment has no answer to take back.", code="conflict")
    if assignment.state == Assignment.State.REVISING:
        return  # a repeated request
    if submission.status != Status.WAITING or submission.keeps_pay or _was_judged(submission):
        raise ValidationError("That answer has already been reviewed.", code="conflict")
    if not is_last_answer(submission):
        raise ValidationError("Only your last answer can be taken back.", code="conflict")
    standing = standing_of(assignment.dataset, assignment.user, Role.CONTRIBUTOR)
    if standing.paused_at:
        raise ValidationError("Nothing can be taken back during a pause.", code="conflict")
    flow.cancel_reviews(terms, submission)
    store(submission, status=Status.WITHDRAWN, due_at=None)
    until = timezone.now() + flow.LEASE
    store(assignment, state=Assignment.State.REVISING, expires_at=until)
    flow.forget_mark(assignment, standing)
    assignment.submission = submission
    reserving.mark_pending(assignment.reference, None)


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


@transaction.atomic
def appeal(submission: Submission, reason: str) -> None:
    """Once for each submission. Someone other than who rejected it decides."""
    check_text(reason, "The reason")
    terms = reserving.lock_terms(submission.dataset)
    submission.refresh_from_db()
    if submission.appeal == reason:
        return  # a repeated request
    if submission.appeal:
        raise ValidationError("You have already appealed this.", code="conflict")
    if submission.status != Status.REJECTED:
        raise ValidationError("Only a rejection can be appealed.", code="conflict")
    if not submission.may_be_appealed:
        raise ValidationError("The time to appeal this is over.", code="conflict")
    submission.status, submission.appeal = Status.APPEALED, reason
    submission.judge = Submission.Judge.REVIEWERS
    submission.due_at = verdicts.review_deadline(terms)
    verdicts.square_pay(terms, submission)
    submission.save()
    flow.ask_for_review(submission, kind=Task.Kind.APPEAL, barred=submission.decided_by)


def _was_judged(submission: Submission) -> bool:
    """By the first of several reviewers, or before it was returned to review."""
    reviewed = submission.reviews.filter(created_at__gt=submission.submitted_at)
    return reviewed.exists() or submission.review_tasks.filter(barred__isnull=False).exists()
