"""How tasks and leases change state. Each action locks the dataset's terms first, to take turns."""

from collections import Counter
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from curation.models import Role
from curation.text import comparable
from fastorm.writes import insert, store
from labeling.models import IN_HAND, Assignment, Policy, Standing, Submission, Task
from labeling.models.quality import MOST_REVIEWS
from labeling.queries.quality import policy_of
from labeling.queries.queue import is_still_wanted
from labeling.queries.work import progress_of, work_on
from payments.actions import reserving
from payments.models import Terms

LEASE = timedelta(minutes=30)
GRACE = timedelta(minutes=1)  # to take back an answer that no reviewer will see


def lock(assignment: Assignment) -> Terms:
    """Wait for our turn, then see what became of the assignment meanwhile."""
    terms = reserving.lock_terms(assignment.dataset)
    [(assignment.state, assignment.seconds, assignment.is_right)] = progress_of(assignment.pk)
    return terms


def finish(assignment: Assignment, seconds: float | None) -> None:
    """`seconds` is the active time that the page measured, and at most the time that passed."""
    if assignment.state not in IN_HAND:
        what = assignment.get_state_display().lower()
        raise ValidationError(
            f"This task is no longer yours: it was {what}. Take the next one.", code="conflict"
        )
    passed = (timezone.now() - assignment.claimed_at).total_seconds()
    if seconds is None:
        seconds = 0 if assignment.seconds else min(passed, LEASE.total_seconds())
    total = min(passed, assignment.seconds + seconds)
    store(assignment, state=Assignment.State.FINISHED, seconds=total)


def forget_mark(assignment: Assignment, standing: Standing) -> None:
    """Gold that was failed unawares stays failed: they may have guessed since what it was."""
    if assignment.is_right or not (assignment.task.is_gold and standing.is_qualified):
        store(assignment, is_right=None)


def give_back(terms: Terms, assignment: Assignment, state: Assignment.State) -> None:
    task, was_revising = assignment.task, assignment.state == Assignment.State.REVISING
    store(assignment, state=state, expires_at=timezone.now())
    if assignment.role == Role.REVIEWER:
        if task.slot:
            reserving.move(terms, assignment.reference, task.slot, assignment.price)
        else:
            reserving.release(terms, assignment.reference)
        store(task, state=Task.State.OPEN if is_still_wanted(task) else Task.State.CANCELLED)
        return
    reserving.release(terms, assignment.reference, *review_slots(assignment))
    if was_revising:
        abandoned = Submission.objects.filter(assignment=assignment)
        abandoned.update(status=Submission.Status.WITHDRAWN, proposed_key=None, due_at=None)
    advance(task)


def review_slots(answer: Assignment) -> list[str]:
    return [answer.review_slot(number) for number in range(MOST_REVIEWS)]


def ask_for_review(submission: Submission, *, slot: str = "", **details: object) -> None:
    """Without a slot, the review is paid from what is left of the budget when it is claimed."""
    review = {"kind": Task.Kind.REVIEW, "role": Role.REVIEWER, "slot": slot, **details}
    insert(Task(dataset_id=submission.dataset_id, submission=submission, **review))


def cancel_reviews(terms: Terms, submission: Submission) -> None:
    held = Assignment.objects.filter(task__submission=submission, state=Assignment.State.HELD)
    for assignment in held.select_related("task"):
        give_back(terms, assignment, Assignment.State.CANCELLED)
    submission.review_tasks.filter(state=Task.State.OPEN).update(state=Task.State.CANCELLED)


def advance(task: Task, policy: Policy | None = None) -> None:
    """Give a contributor's task the state that its answers call for."""
    work = work_on(task)
    live = [
        (judge, output)
        for lease, status, judge, output in work
        if status == Submission.Status.WAITING or lease == Assignment.State.REVISING
    ]
    votes = [output for judge, output in live if judge == Submission.Judge.PEERS]
    if any(lease == Assignment.State.HELD for lease, *_ in work):
        state = Task.State.HELD
    elif any(status == Submission.Status.APPROVED for _, status, *_ in work):
        state = Task.State.DONE
    elif Task.objects.filter(pk=task.pk, state=Task.State.REPORTED).exists():
        state = Task.State.REPORTED
    elif len(live) > len(votes) or _are_enough(votes, policy or policy_of(task.dataset)):
        state = Task.State.SUBMITTED
    else:
        state = Task.State.OPEN if is_still_wanted(task) else Task.State.CANCELLED
    if votes and state not in (Task.State.OPEN, Task.State.HELD):
        peers = task.submissions.filter(judge=Submission.Judge.PEERS, status="waiting")
        peers.update(due_at=timezone.now() + GRACE)
    store(task, state=state)


def _are_enough(votes: list[str], policy: Policy) -> bool:
    agreeing = max(Counter(map(comparable, votes)).values(), default=0)
    return agreeing >= policy.majority or len(votes) >= policy.overlap
