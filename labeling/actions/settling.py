"""What happens to submissions by itself, once their time has come."""

from collections import Counter
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from curation.models import Dataset, Role
from curation.text import comparable
from fastorm.writes import store
from labeling.actions import flow, verdicts
from labeling.actions.standing import reassess
from labeling.models import UNDECIDED, Assignment, Policy, Standing, Submission, Task
from labeling.queries.quality import policy_of, standing_of
from labeling.queries.work import is_last_answer
from payments.actions import reserving
from payments.models import Terms

Judge, Status = Submission.Judge, Submission.Status
AT_ONCE = 500
NOT_AS_KNOWN = "This is not the answer that the dataset's owner gave for this input."


def settle_due(now: datetime | None = None) -> int:
    """Returns how many submissions it looked at."""
    now = now or timezone.now()
    paused = Standing.objects.filter(
        dataset=OuterRef("dataset"),
        user=OuterRef("author"),
        role=Role.CONTRIBUTOR,
        paused_at__isnull=False,
    )
    is_clock_stopped = Q(Exists(paused), status__in=UNDECIDED, judge=Judge.REVIEWERS)
    due = Submission.objects.filter(due_at__lte=now).exclude(is_clock_stopped)
    found = list(due.order_by("due_at").values_list("pk", "dataset")[:AT_ONCE])
    datasets = Dataset.objects.in_bulk({dataset_id for _, dataset_id in found})
    for submission_id, dataset_id in found:
        with transaction.atomic():
            terms = reserving.lock_terms(datasets[dataset_id])
            if (
                submission := due.filter(pk=submission_id)
                .select_related("assignment", "task")
                .first()
            ):
                submission.dataset = submission.assignment.dataset = datasets[dataset_id]
                _settle(terms, submission, now)
    return len(found)


def _settle(terms: Terms, submission: Submission, now: datetime) -> None:
    if submission.status == Status.REJECTED:  # the time to appeal is over
        reserving.release(terms, submission.assignment.reference)
        store(submission, due_at=None)
    elif submission.judge == Judge.REVIEWERS:
        _pay_unreviewed(terms, submission)
    elif submission.judge == Judge.PEERS:
        _compare_answers(terms, submission, now)
    elif is_last_answer(submission) and now < submission.submitted_at + flow.LEASE:
        # While it can be taken back, its author must not learn that no reviewer will see it.
        store(submission, due_at=now + flow.GRACE)
    elif submission.judge == Judge.RECORD:
        verdicts.conclude(terms, submission, Status.APPROVED, is_right=None)
    else:
        gold, mark = submission.task.example, submission.assignment.is_right
        is_known = gold is not None and gold.accepts(submission.output)
        status, reason = (Status.APPROVED, "") if is_known else (Status.REJECTED, NOT_AS_KNOWN)
        verdicts.conclude(terms, submission, status, reason=reason, is_right=mark)


def _pay_unreviewed(terms: Terms, submission: Submission) -> None:
    """It still waits for its review, and enters the dataset only by that."""
    submission.keeps_pay, submission.due_at = True, None
    verdicts.square_pay(terms, submission)
    submission.save(update_fields=["keeps_pay", "due_at"])


def _compare_answers(terms: Terms, due: Submission, now: datetime) -> None:
    task, policy = due.task, policy_of(due.dataset)
    is_collecting = task.state in (Task.State.OPEN, Task.State.HELD, Task.State.REPORTED)
    if is_collecting or task.assignments.filter(state=Assignment.State.REVISING).exists():
        _wait_for_others(terms, due, now)
        return
    answers = list(task.submissions.filter(status=Status.WAITING, judge=Judge.PEERS).order_by("id"))
    [(leading, votes)] = Counter(comparable(answer.output) for answer in answers).most_common(1)
    agreeing = [answer for answer in answers if comparable(answer.output) == leading]
    trusted = [a for a in answers if standing_of(a.dataset, a.author, Role.CONTRIBUTOR).is_trusted]
    is_decided = votes >= max(2, policy.majority) and any(a in trusted for a in agreeing)
    for answer in answers:
        if len(answers) > 1:
            store(answer.assignment, agreed=votes > 1 and answer in agreeing)
        if is_decided and (answer in agreeing or answer in trusted):
            _conclude_by_vote(terms, policy, answer, has_won=answer in agreeing)
        else:
            verdicts.hand_to_reviewers(terms, answer)


def _wait_for_others(terms: Terms, answer: Submission, now: datetime) -> None:
    """Until the review deadline. `flow.advance` brings that forward once the answers are in."""
    deadline = answer.submitted_at + timedelta(days=terms.review_days)
    if now < deadline:
        store(answer, due_at=deadline)
        return
    if not standing_of(answer.dataset, answer.author, Role.CONTRIBUTOR).paused_at:
        _pay_unreviewed(terms, answer)
    verdicts.hand_to_reviewers(terms, answer)
    flow.advance(answer.task)


def _conclude_by_vote(terms: Terms, policy: Policy, answer: Submission, *, has_won: bool) -> None:
    status = Status.APPROVED if has_won else Status.OUTVOTED
    verdicts.conclude(terms, answer, status, is_right=has_won)
    reassess(terms, policy, answer.assignment)
