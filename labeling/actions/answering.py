"""Handing in an answer or a proposal, and choosing how it will be judged."""

import random
from collections.abc import Sequence
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset, Role
from curation.splits import Split
from curation.text import same
from curation.validation import check_text
from fastorm.writes import insert, store
from labeling.actions import flow
from labeling.actions.claiming import assign
from labeling.actions.standing import reassess
from labeling.actions.verdicts import review_deadline
from labeling.models import Assignment, Policy, Standing, Submission, Task
from labeling.queries.quality import policy_of, standing_of
from labeling.queries.queue import (
    NEWCOMER_MOST_WAITING,
    OUT_OF_BUDGET,
    count_undecided,
    obstacle_for,
)
from labeling.queries.work import is_known_input
from labeling.rules import check_answer, warnings_about
from payments.actions import reserving
from payments.models import Terms

Judge = Submission.Judge
KNOWN_INPUT = "The dataset already has that input. Try another."
LONGEST_GOLD_DELAY = timedelta(minutes=30)  # a verdict at once would give it away
QUALIFYING_RANK = -1  # its author cannot go on until it is reviewed


@transaction.atomic
def submit(
    assignment: Assignment,
    output: str,
    *,
    dismissed: Sequence[str] = (),
    seconds: float | None = None,
) -> Submission:
    if assignment.role == Role.REVIEWER:
        raise ValidationError("This assignment is a review: approve it or reject it.")
    check_text(output, "The answer")
    terms, policy = flow.lock(assignment), policy_of(assignment.dataset)
    submission = None
    if assignment.state != Assignment.State.HELD:
        submission = Submission.objects.filter(assignment=assignment).first()
    if submission and assignment.state == Assignment.State.FINISHED:
        if submission.output != output:
            raise ValidationError("You have already answered this task.", code="conflict")
        return submission  # a repeated request
    check_answer(policy, output)
    if submission and submission.status == "returned" and same(output, submission.output):
        raise ValidationError("This is the answer that was sent back. Change it, or skip it.")
    flow.finish(assignment, seconds)
    submission = submission or _new_submission(assignment, assignment.task.input)
    warnings = warnings_about(assignment.dataset, submission.input, output) if dismissed else []
    submission.dismissed = [warning.id for warning in warnings if warning.id in dismissed]
    submission.output = output
    standing = standing_of(assignment.dataset, assignment.user, Role.CONTRIBUTOR)
    return _hand_in(terms, policy, standing, submission)


def propose(
    dataset: Dataset, user: User, input: str, output: str, *, seconds: float | None = None
) -> Submission:
    check_text(input, "The input")
    check_text(output, "The answer")
    if submission := _propose(dataset, user, input, output, seconds or 0):
        return submission
    raise ValidationError(str(OUT_OF_BUDGET), code="conflict")  # after the owners' mail is stored


@transaction.atomic
def _propose(
    dataset: Dataset, user: User, input: str, output: str, seconds: float
) -> Submission | None:
    terms, policy = reserving.lock_terms(dataset), policy_of(dataset)
    check_answer(policy, output)
    key = dataset.key_of(input)
    waiting = Submission.objects.filter(proposed_key=key).first()
    if waiting and waiting.author_id == user.pk:
        if waiting.status != Submission.Status.WAITING:  # it was taken back or sent back
            return submit(waiting.assignment, output, seconds=seconds)
        if waiting.output == output:
            return waiting  # a repeated request
    if is_known_input(dataset, input):
        raise ValidationError(KNOWN_INPUT, code="conflict")
    theirs = Submission.objects.filter(author=user, dataset=dataset, input=input, output=output)
    if theirs.filter(status__in=["rejected", "appealed"]).exists():
        raise ValidationError("A reviewer has already rejected that pair.", code="conflict")
    standing = standing_of(dataset, user, Role.CONTRIBUTOR)
    if obstacle := obstacle_for(standing, policy, count_undecided(dataset, user)):
        raise ValidationError(str(obstacle), code="conflict")
    standing.save()
    active = min(seconds, _time_for_proposal(dataset, user).total_seconds())
    task = Task(dataset=dataset, kind=Task.Kind.PROPOSE, role=Role.CONTRIBUTOR)
    assignment = assign(terms, policy, task, user, input)
    if assignment is None:
        return None
    store(assignment, state=Assignment.State.FINISHED, seconds=active)
    submission = _new_submission(assignment, input)
    submission.output, submission.proposed_key = output, key
    return _hand_in(terms, policy, standing, submission)


def _time_for_proposal(dataset: Dataset, user: User) -> timedelta:
    """The most that it can have taken. It has no lease to measure, and a top-up pays for time."""
    theirs = Submission.objects.filter(author=user, dataset=dataset)
    last = theirs.aggregate(at=Max("submitted_at"))["at"]
    return min(flow.LEASE, timezone.now() - last) if last else flow.LEASE


def _new_submission(assignment: Assignment, input: str) -> Submission:
    whose = {"dataset": assignment.dataset, "task": assignment.task, "author": assignment.user}
    submission = Submission(assignment=assignment, input=input, **whose)
    submission.past_reviews = []
    return submission


def _hand_in(
    terms: Terms, policy: Policy, standing: Standing, submission: Submission
) -> Submission:
    assignment, task = submission.assignment, submission.task
    is_again = submission.pk is not None
    if submission.judge != Judge.REVIEWERS:  # taking it back must not get it out of review
        submission.judge = _judge(policy, standing, task)
    submission.status, submission.submitted_at = Submission.Status.WAITING, timezone.now()
    submission.edit = submission.reason = submission.flag = ""
    submission.risk = None
    submission.due_at = {
        Judge.GOLD: submission.submitted_at + flow.GRACE + LONGEST_GOLD_DELAY * random.random(),
        Judge.RECORD: submission.submitted_at + flow.GRACE,
    }.get(Judge(submission.judge), review_deadline(terms))
    if is_again:
        submission.save()
    else:
        insert(submission)
    reserving.mark_pending(assignment.reference, assignment.user)

    if policy.overlap > 1 or is_again:
        flow.advance(task, policy)
    else:
        store(task, state=Task.State.SUBMITTED)
    if submission.judge == Judge.REVIEWERS:
        done = len(submission.past_reviews)
        slot = assignment.review_slot(done) if done < policy.reviews else ""
        rank = QUALIFYING_RANK if standing.is_stranger and not standing.is_qualified else 0
        flow.ask_for_review(submission, slot=slot, rank=rank)
    elif submission.judge == Judge.GOLD and task.example and assignment.is_right is None:
        store(assignment, is_right=task.example.accepts(submission.output))
        reassess(terms, policy, assignment)
    return submission


def _judge(policy: Policy, standing: Standing, task: Task) -> Judge:
    if task.is_gold:
        return Judge.GOLD if standing.dataset.traits.is_exact else Judge.REVIEWERS
    if task.kind != Task.Kind.ANSWER or task.example is None:
        return Judge.REVIEWERS
    if standing.is_stranger and not standing.is_qualified and policy.qualification:
        return Judge.REVIEWERS
    if policy.overlap > 1:
        return Judge.PEERS
    is_passed_over = (
        task.example.split == Split.TRAIN  # accuracy is measured on the others
        and random.random() >= standing.review_share
        and may_go_unreviewed(standing)
    )
    return Judge.RECORD if is_passed_over else Judge.REVIEWERS


def may_go_unreviewed(standing: Standing) -> bool:
    """A record says nothing of today's work while the reviewers are far behind."""
    if standing.paused_at:
        return False
    return count_undecided(standing.dataset, standing.user) < NEWCOMER_MOST_WAITING
