from django.core.exceptions import ValidationError
from django.db import transaction

from curation.validation import check_text
from labeling.actions import flow, verdicts
from labeling.models import Submission, Task
from payments.actions import reserving

Status = Submission.Status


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
