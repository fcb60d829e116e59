"""A reviewer's decision, and what it means for each kind of review."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from curation.models import Dataset, Example
from curation.validation import check_text
from fastorm.writes import insert, store
from labeling.actions import auditing, flow, verdicts
from labeling.actions.standing import reassess
from labeling.models import Assignment, Policy, Review, Submission, Task
from labeling.queries.quality import policy_of
from labeling.queries.work import reviews_of, with_its_answer
from labeling.rules import check_answer, is_correction
from payments.actions import reserving
from payments.models import Terms

Decision, Status = Review.Decision, Submission.Status


@transaction.atomic
def review(
    assignment: Assignment,
    decision: str,
    *,
    reason: str = "",
    output: str | None = None,
    seconds: float | None = None,
) -> Review:
    """Decide, and be paid whatever the decision. To approve with an edit, give an output."""
    if assignment.role != "reviewer":
        raise ValidationError("This assignment is not a review: submit an answer to it.")
    if decision not in Decision.values:
        raise ValidationError("The decision is approve, reject or return.")
    check_text(reason, "The reason", may_be_blank=True)
    if decision != Decision.APPROVE and not reason.strip():
        raise ValidationError("Give a reason. The contributor will read it.")

    terms, policy = flow.lock(assignment), policy_of(assignment.dataset)
    [task] = with_its_answer(assignment.task_id)
    if decision == Decision.RETURN and task.kind != Task.Kind.REVIEW:
        raise ValidationError(f"An {task.kind} cannot be sent back: approve it or reject it.")
    is_edited = decision == Decision.APPROVE and output not in (None, task.output)
    edit = output or "" if is_edited else ""
    if assignment.state == Assignment.State.FINISHED:
        earlier = Review.objects.get(assignment=assignment)
        if earlier.decision != decision or edit not in ("", earlier.edit):
            raise ValidationError("You have already decided this differently.", code="conflict")
        return earlier  # a repeated request
    if is_edited:
        check_text(edit, "The edited answer")
        check_answer(policy, edit, "The edited answer")

    flow.finish(assignment, seconds)
    assignment.task, task.dataset = task, assignment.dataset
    store(task, state=Task.State.DONE)
    said = {"decision": decision, "reason": reason, "edit": edit}
    verdict = insert(Review(assignment=assignment, submission=task.submission, **said))
    reserving.pay(terms, assignment.reference, assignment.user, f"Review {assignment.pk}")
    if task.submission:
        task.submission.dataset = task.submission.assignment.dataset = assignment.dataset
        _judge_submission(terms, policy, verdict, task.submission)
    elif task.is_gold and task.example:
        if assignment.is_right is None:
            store(assignment, is_right=_passes_test(verdict, task.example))
        reassess(terms, policy, assignment)
    else:
        auditing.note_finding(verdict)
    return verdict


@transaction.atomic
def review_several(
    dataset: Dataset, decisions: dict[Assignment, dict[str, str]], seconds: float | None
) -> list[Review]:
    """Leaves out what has been taken away meanwhile, also by a pause on the way."""
    reserving.lock_terms(dataset)
    each = seconds / len(decisions) if seconds and decisions else None
    reviews = []
    for assignment, decision in decisions.items():
        assignment.refresh_from_db(fields=["state"])
        if assignment.state in (Assignment.State.HELD, Assignment.State.FINISHED):
            reviews.append(review(assignment, seconds=each, **decision))
    return reviews


def _judge_submission(
    terms: Terms, policy: Policy, verdict: Review, submission: Submission
) -> None:
    task, answer = verdict.assignment.task, submission.assignment
    submission.edit = verdict.edit or submission.edit
    reviews = reviews_of(submission)
    approvals = sum(review.assignment.task_id == task.pk for review in reviews)
    if verdict.approves and task.kind == Task.Kind.REVIEW and approvals < policy.reviews:
        submission.save(update_fields=["edit"])
        slot = (
            answer.review_slot(len(reviews)) if task.slot and len(reviews) < policy.reviews else ""
        )
        store(task, state=Task.State.OPEN, slot=slot)
        return
    if verdict.decision == Decision.RETURN:
        _send_back(terms, verdict, submission)
        return
    conclude_by(terms, policy, verdict, submission, reviews)


def conclude_by(
    terms: Terms, policy: Policy, verdict: Review, submission: Submission, reviews: list[Review]
) -> None:
    """This verdict is the last of the reviews that the submission needs."""
    _note_agreement(verdict, [one for one in reviews if one.created_at > submission.submitted_at])
    verdicts.conclude(
        terms,
        submission,
        Status.APPROVED if verdict.approves else Status.REJECTED,
        by=verdict.assignment.user,
        reason=verdict.reason,
        is_right=verdict.approves
        and not is_correction(submission.dataset, submission.edit, submission.output),
    )
    reassess(terms, policy, submission.assignment)


def _send_back(terms: Terms, verdict: Review, submission: Submission) -> None:
    """It comes up among its author's next tasks, for as long as they could have appealed."""
    submission.status, submission.reason, submission.due_at = Status.RETURNED, verdict.reason, None
    store(verdict, seen=submission.output)
    verdicts.square_pay(terms, submission)
    submission.save()
    until = max(verdicts.appeal_deadline(terms), timezone.now() + flow.LEASE)
    store(submission.assignment, state=Assignment.State.REVISING, expires_at=until)


def _note_agreement(last: Review, reviews: list[Review]) -> None:
    """Each earlier reviewer of this answer is compared with the last, who is compared with them."""
    earlier = [review for review in reviews if review != last]
    for review in earlier:
        store(review.assignment, agreed=review.approves == last.approves)
    if earlier and last.assignment.task.kind == Task.Kind.REVIEW:
        store(last.assignment, agreed=all(review.assignment.agreed for review in earlier))


def _passes_test(verdict: Review, gold: Example) -> bool:
    task = verdict.assignment.task
    if not verdict.approves:
        return not gold.accepts(task.shown)
    if verdict.edit and not task.dataset.traits.is_exact:
        return True  # they read it, and there is no one right wording
    return gold.accepts(verdict.edit or task.shown)
