"""Undoing a review: its pay is reversed, and the item is in the reviewer's hands again."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from fastorm.writes import store
from labeling.actions import auditing, flow, verdicts
from labeling.actions.standing import reassess
from labeling.models import Assignment, Review, Submission, Task
from labeling.queries.quality import policy_of, standing_of
from labeling.queries.work import UNDO_TIME
from payments.actions import reserving
from payments.models import Terms

PAID_OUT = "A payout has already fixed the pay for this, so it cannot be undone."
Status = Submission.Status


@transaction.atomic
def undo_review(assignment: Assignment) -> None:
    terms = flow.lock(assignment)
    if assignment.state == Assignment.State.HELD and assignment.role == "reviewer":
        return  # a repeated request
    verdict = Review.objects.filter(assignment=assignment).select_related("submission").first()
    if verdict is None:
        raise ValidationError("This assignment has no decision to undo.", code="conflict")
    if verdict.created_at < timezone.now() - UNDO_TIME:
        raise ValidationError("A decision can be undone for an hour.", code="conflict")
    standing = standing_of(assignment.dataset, assignment.user, assignment.role)
    if standing.paused_at:
        raise ValidationError("Nothing can be undone during a pause.", code="conflict")
    task = Task.objects.get(pk=assignment.task_id)
    if _has_moved_on(task, verdict):
        raise ValidationError("Someone has acted on this decision since.", code="conflict")
    if not reserving.reverse(terms, assignment.reference):
        raise ValidationError(PAID_OUT, code="conflict")

    verdict.delete()
    assignment.task = task
    until = timezone.now() + flow.LEASE
    store(assignment, state=Assignment.State.HELD, expires_at=until, agreed=None)
    flow.forget_mark(assignment, standing)
    store(task, state=Task.State.HELD)
    if verdict.submission:
        _reopen(terms, task, verdict.submission, assignment)
    elif task.audit_id:
        auditing.forget_finding(task)


def _has_moved_on(task: Task, verdict: Review) -> bool:
    others = task.assignments.exclude(pk=verdict.assignment_id)
    if others.filter(state="held").exists():
        return True
    if others.filter(review__created_at__gt=verdict.created_at).exists():
        return True
    if (submission := verdict.submission) is None:
        return False
    is_final = submission.status == Status.REJECTED and submission.due_at is None
    is_overruled = submission.decided_by_id not in (None, verdict.assignment.user_id)
    return (
        is_final
        or (is_overruled and submission.status == Status.REJECTED)
        or submission.status == Status.WITHDRAWN
        or submission.review_tasks.filter(pk__gt=task.pk).exists()
    )


def _reopen(terms: Terms, task: Task, submission: Submission, review: Assignment) -> None:
    answer = submission.assignment
    if submission.status == Status.APPROVED:
        verdicts.leave_dataset(review.dataset, [submission], review.user, "Review undone")
    kept_pay = submission.keeps_pay
    submission.status = Status.APPEALED if task.kind == Task.Kind.APPEAL else Status.WAITING
    verdicts.square_pay(terms, submission)
    if submission.keeps_pay != kept_pay:
        raise ValidationError(PAID_OUT, code="conflict")
    earlier = Review.objects.filter(submission=submission, created_at__gt=submission.submitted_at)
    latest = earlier.order_by("id").last()
    edited = earlier.filter(assignment__task=task).exclude(edit="").order_by("id").last()
    submission.edit, submission.reason = (
        edited.edit if edited else "",
        latest.reason if latest else "",
    )
    submission.change, submission.decided_by = None, task.barred if submission.appeal else None
    submission.due_at = None if kept_pay else verdicts.review_deadline(terms)
    submission.save()
    is_right = False if submission.appeal else None
    store(answer, state=Assignment.State.FINISHED, is_right=is_right)
    flow.advance(Task.objects.get(pk=submission.task_id))
    reassess(terms, policy_of(review.dataset), answer)
