"""What follows from a verdict on a submission: its pay, its place in the dataset, its task."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from accounts.models import User
from curation.actions.accepting import accept
from curation.actions.datasets import lock_dataset
from curation.actions.undoing import revert
from curation.models import Dataset, Example
from curation.queries.examples import has_input
from curation.text import comparable, same
from fastorm.writes import store
from labeling.actions.flow import advance, ask_for_review, review_slots
from labeling.actions.opening import follow_change
from labeling.models import Submission, Task
from labeling.queries.work import other_answers
from payments.actions import reserving
from payments.models import Terms

Status = Submission.Status


def review_deadline(terms: Terms) -> datetime:
    return timezone.now() + timedelta(days=terms.review_days)


def appeal_deadline(terms: Terms) -> datetime:
    return timezone.now() + timedelta(days=terms.appeal_days)


def conclude(
    terms: Terms,
    submission: Submission,
    status: Status,
    *,
    by: User | None = None,
    reason: str = "",
    is_right: bool | None,
) -> None:
    """Approve, outvote or reject. A rejected price stays reserved for the time to appeal."""
    submission.status, submission.decided_by, submission.reason = status, by, reason
    submission.due_at = appeal_deadline(terms) if status == Status.REJECTED else None
    if status == Status.APPROVED:
        submission.is_spam = False
        _enter_dataset(terms, submission)
    else:
        submission.proposed_key = None
    square_pay(terms, submission)
    submission.save()
    reserving.release(terms, *review_slots(submission.assignment))
    store(submission.assignment, is_right=is_right)
    advance(submission.task)


def square_pay(terms: Terms, submission: Submission) -> None:
    """Make the ledger say what the submission does. The caller saves it."""
    answer = submission.assignment
    if submission.is_paid:
        memo = f"{submission.task.get_kind_display()}, submission {submission.pk}"
        reserving.pay(terms, answer.reference, submission.author, memo)
    elif reserving.reverse(terms, answer.reference):
        is_pending = submission.status != Status.REJECTED
        reserving.mark_pending(answer.reference, submission.author if is_pending else None)
    else:
        submission.keeps_pay = True  # a payout has frozen it


def hand_to_reviewers(terms: Terms, submission: Submission) -> None:
    """For a waiting answer that was to be judged in another way."""
    due_at = None if submission.keeps_pay else review_deadline(terms)
    store(submission, judge=Submission.Judge.REVIEWERS, due_at=due_at)
    ask_for_review(submission, slot=submission.assignment.review_slot(0))


def leave_dataset(
    dataset: Dataset, submissions: Sequence[Submission], editor: User | None, reason: str
) -> None:
    """Take approved answers out again, except where people have changed the example since."""
    lock_dataset(dataset)
    tasks = Task.objects.filter(pk__in=[submission.task_id for submission in submissions])
    tasks.filter(state=Task.State.DONE).update(state=Task.State.SUBMITTED)
    relabels = tasks.filter(kind=Task.Kind.RELABEL)
    examples = Example.objects.filter(pk__in=tasks.filter(is_gold=False).values("example"))
    examples.update(is_confirmed=False)
    if changes := _unsupported_changes(submissions):
        change = revert(dataset, changes, editor, reason)
        relabels.filter(example__change=change).update(questioned=change)
        tasks.filter(kind=Task.Kind.PROPOSE, example__change=change).update(example=None)
        follow_change(change)


def _unsupported_changes(leaving: Sequence[Submission]) -> list[int]:
    """Where someone else's equal answer stays approved, the label stays, as theirs."""
    others = Submission.objects.filter(
        task__in=[submission.task_id for submission in leaving], status=Status.APPROVED, change=None
    ).exclude(pk__in=[submission.pk for submission in leaving])
    heirs = {(other.task_id, comparable(other.best_output)): other for other in others}
    changes = []
    for submission in leaving:
        if submission.change_id is None:
            continue
        if heir := heirs.get((submission.task_id, comparable(submission.best_output))):
            store(heir, change_id=submission.change_id)
        else:
            changes.append(submission.change_id)
    return changes


def _enter_dataset(terms: Terms, submission: Submission) -> None:
    task, dataset = submission.task, lock_dataset(submission.dataset)
    if task.is_gold or (task.example_id and not has_input(dataset, submission.input)):
        return  # a test, or its import was undone: the work is paid, but not wanted
    approved = other_answers(submission, Status.APPROVED)
    if any(same(other.best_output, submission.best_output) for other in approved):
        return  # it would count as confirmed, but people who agree may share a mistake
    how = ", edited in review" if submission.edit else ""
    example, submission.change = accept(
        dataset,
        submission.input,
        submission.best_output,
        author=submission.author,
        approver=submission.decided_by,
        reason=task.get_kind_display() + (how if submission.decided_by else ", without review"),
        correcting=task.questioned_id,
    )
    if task.example_id != example.pk:  # an import has brought the same input meanwhile
        overtaken = example.tasks.filter(kind=Task.Kind.ANSWER, state=Task.State.OPEN)
        overtaken.update(state=Task.State.CANCELLED)
        store(task, example=example)
    _vindicate(terms, submission)


def _vindicate(terms: Terms, accepted: Submission) -> None:
    """Whoever was rejected for the same answer was right, and need not appeal to be paid."""
    for rejected in other_answers(accepted, Status.REJECTED):
        if same(rejected.output, accepted.best_output):
            store(rejected.assignment, is_right=True)
            if rejected.due_at:  # its price is still reserved
                store(rejected, keeps_pay=True, is_spam=False, due_at=None)
                square_pay(terms, rejected)
