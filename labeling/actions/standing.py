"""Qualifying, proving, pausing and resuming people."""

from itertools import batched

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset, Role
from curation.validation import check_text
from labeling import record
from labeling.actions import verdicts
from labeling.actions.flow import cancel_reviews, give_back
from labeling.models import UNDECIDED, Assignment, Policy, Standing, Submission, Task
from labeling.queries.quality import judged_work, owns, standing_of
from payments.actions import reserving
from payments.models import Terms

Judge, Status = Submission.Judge, Submission.Status
INTERVENTIONS = {
    "pause": "is paused",
    "resume": "can work again",
    "spam": "is paused, and their waiting answers are rejected",
}


def reassess(terms: Terms, policy: Policy, assignment: Assignment) -> None:
    """Bring up to date the standing of the person whose work has just been judged."""
    standing = standing_of(assignment.dataset, assignment.user, assignment.role)
    judged = judged_work(standing)
    marks = [mark.is_right for mark in judged]
    record.grade(standing, marks, policy)

    fault = record.drop_in_quality(marks, policy)
    if not standing.is_qualified and len(marks) >= policy.qualification:
        first = len(marks) - policy.qualification
        if standing.is_stranger or all(mark.is_gold for mark in judged[first:]):
            fault = record.failed_qualification(marks[first:], policy) or fault
        standing.is_qualified = not fault

    if fault and not standing.paused_at and not owns(assignment.user, assignment.dataset):
        _pause(terms, standing, fault)
    elif not fault and standing.paused_at and _was_cleared(standing, assignment):
        _resume(terms, standing)
    standing.save()


def intervene(person: Standing, action: str, owner: User, reason: str = "") -> None:
    match action:
        case "pause":
            pause(person.dataset, person.user, person.role, reason or "An owner has paused it.")
        case "resume":
            resume(person.dataset, person.user, person.role)
        case "spam":
            reject_as_spam(person.dataset, person.user, owner)
        case _:
            raise ValidationError(f"The action is one of: {', '.join(INTERVENTIONS)}.")


@transaction.atomic
def pause(dataset: Dataset, user: User, role: str, reason: str) -> None:
    check_text(reason, "The reason")
    terms, standing = reserving.lock_terms(dataset), standing_of(dataset, user, role)
    if not standing.paused_at:
        _pause(terms, standing, reason)
    standing.pause_reason, standing.is_paused_by_hand = reason, True
    standing.save()


@transaction.atomic
def resume(dataset: Dataset, user: User, role: str) -> None:
    """A fresh start, as a newcomer: the record that paused them no longer counts."""
    terms, standing = reserving.lock_terms(dataset), standing_of(dataset, user, role)
    if standing.paused_at:
        _resume(terms, standing)
        theirs = Assignment.objects.filter(user=user, dataset=dataset, role=role)
        standing.record_after = theirs.aggregate(last=Max("id", default=0))["last"]
        standing.is_qualified = standing.is_newcomer = True
        standing.review_share = 1
        standing.save()


@transaction.atomic
def reject_as_spam(dataset: Dataset, author: User, owner: User) -> int:
    """Pause the author and reject all that waits, so that no review is paid for it."""
    if author == owner:
        raise ValidationError("Nobody reviews their own work.")
    pause(dataset, author, Role.CONTRIBUTOR, "An owner found your answers to be spam.")
    terms = reserving.lock_terms(dataset)
    theirs = _submissions(dataset, author)
    theirs.filter(status__in=[Status.REJECTED, Status.APPEALED]).update(is_spam=True)
    waiting = list(theirs.filter(status=Status.WAITING))
    for submission in waiting:
        cancel_reviews(terms, submission)
        submission.is_spam = True
        verdicts.conclude(
            terms, submission, Status.REJECTED, by=owner, reason="Spam.", is_right=False
        )
    return len(waiting)


def _was_cleared(standing: Standing, judged: Assignment) -> bool:
    """Only a verdict that was taken back ends a pause. More work trickling through does not."""
    won = Submission.objects.filter(assignment=judged, status=Status.APPROVED).exclude(appeal="")
    return not standing.is_paused_by_hand and (judged.is_right is None or won.exists())


def _pause(terms: Terms, standing: Standing, reason: str) -> None:
    dataset, user = standing.dataset, standing.user
    standing.paused_at, standing.pause_reason = timezone.now(), reason
    if standing.role == Role.CONTRIBUTOR:
        unreviewed = _submissions(dataset, user).filter(judge=Judge.RECORD)
        for submission in unreviewed.filter(status=Status.WAITING):
            verdicts.hand_to_reviewers(terms, submission)
    else:
        theirs = Assignment.objects.filter(user=user, dataset=dataset, role=Role.REVIEWER)
        for assignment in theirs.filter(state=Assignment.State.HELD):
            give_back(terms, assignment, Assignment.State.CANCELLED)
        # What they approved since the tests that they began to fail.
        recent = judged_work(standing)[: record.RECENT]
        since = min((mark.assignment_id for mark in recent if not mark.is_right), default=None)
        doubted = theirs.filter(pk__gt=since) if since else theirs.none()
        unreviewed = Submission.objects.filter(
            pk__in=doubted.values("task__submission"), decided_by=user, appeal=""
        )
    _review_again(dataset, list(unreviewed.filter(status=Status.APPROVED)), user)


def _review_again(dataset: Dataset, approved: list[Submission], paused: User) -> None:
    """They stay paid unless a reviewer now rejects them."""
    for batch in batched(approved, 5000):
        verdicts.leave_dataset(dataset, batch, None, "Returned to review")
        Submission.objects.filter(pk__in=[submission.pk for submission in batch]).update(
            status=Status.WAITING, judge=Judge.REVIEWERS, change=None, decided_by=None, edit=""
        )
        review = {"kind": Task.Kind.REVIEW, "role": Role.REVIEWER, "barred": paused}
        Task.objects.bulk_create(Task(dataset=dataset, submission=one, **review) for one in batch)


def _resume(terms: Terms, standing: Standing) -> None:
    if standing.role == Role.CONTRIBUTOR and standing.paused_at:
        stopped = _submissions(standing.dataset, standing.user).filter(
            status__in=UNDECIDED, judge=Judge.REVIEWERS
        )
        stopped.update(due_at=F("due_at") + (timezone.now() - standing.paused_at))
        deadline = verdicts.review_deadline(terms)
        stopped.filter(due_at__gt=deadline).update(due_at=deadline)  # handed in during the pause
    standing.paused_at, standing.pause_reason, standing.is_paused_by_hand = None, "", False


def _submissions(dataset: Dataset, author: User) -> QuerySet[Submission]:
    return Submission.objects.filter(dataset=dataset, author=author)
