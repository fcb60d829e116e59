from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from curation.models import Role
from fastorm.writes import store
from labeling.actions import flow
from labeling.models import Assignment, Submission
from labeling.queries.quality import standing_of
from labeling.queries.work import is_last_answer
from payments.actions import reserving

Status = Submission.Status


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


def _was_judged(submission: Submission) -> bool:
    """By the first of several reviewers, or before it was returned to review."""
    reviewed = submission.reviews.filter(created_at__gt=submission.submitted_at)
    return reviewed.exists() or submission.review_tasks.filter(barred__isnull=False).exists()
