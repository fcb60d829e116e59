from django.core.exceptions import ValidationError
from django.db import transaction

from curation.actions.accepting import accept
from curation.actions.datasets import lock_dataset
from curation.models import Example
from curation.queries.examples import has_input
from curation.validation import check_text
from labeling.actions.claiming import finish, lock, move, reopen
from labeling.models import Assignment, Review, Submission, Task
from payments import actions as payments
from payments.models import Terms


@transaction.atomic
def review(
    assignment: Assignment, decision: str, *, reason: str = "", output: str | None = None
) -> Review:
    """Decide on a submission. To approve it with an edit, give the better output."""
    submission = assignment.task.submission
    if submission is None:
        raise ValidationError("This assignment is not a review: submit an answer to it.")
    if decision not in Review.Decision.values:
        raise ValidationError("The decision is approve or reject.")
    check_text(reason, "The reason", may_be_blank=True)
    if decision == Review.Decision.REJECT and not reason.strip():
        raise ValidationError("Give a reason for the rejection. The contributor will read it.")
    edit = ""
    if decision == Review.Decision.APPROVE and output is not None and output != submission.output:
        check_text(output, "The edited answer")
        edit = output

    terms = lock(assignment)
    if earlier := Review.objects.filter(assignment=assignment).first():
        if (earlier.decision, earlier.edit) != (decision, edit):
            raise ValidationError("You have already decided this differently.", code="conflict")
        return earlier  # a repeated request
    finish(assignment)
    move(assignment.task, Task.State.DONE)
    verdict = submission.reviews.create(
        assignment=assignment, decision=decision, reason=reason, edit=edit
    )
    _settle(terms, verdict)
    return verdict


def _settle(terms: Terms, verdict: Review) -> None:
    """Pay the review, whatever it says. Then accept and pay the answer, or reopen its task."""
    submission = verdict.submission
    answer, reviewer = submission.assignment, verdict.assignment.user
    task = answer.task
    payments.pay(terms, answer.review_reference, reviewer, f"Review of submission {submission.pk}")
    if verdict.decision == Review.Decision.APPROVE:
        memo = f"{task.get_kind_display()}, submission {submission.pk}"
        payments.pay(terms, answer.answer_reference, answer.user, memo)
        task.example = _accept(verdict)
        task.state = Task.State.DONE
        task.save(update_fields=["example", "state"])
        submission.status = Submission.Status.APPROVED
    else:
        payments.release(terms, answer.answer_reference)
        reopen(task)
        submission.status = Submission.Status.REJECTED
    submission.proposed_key = None
    submission.save(update_fields=["status", "proposed_key"])


def _accept(verdict: Review) -> Example:
    submission = verdict.submission
    task, dataset = submission.assignment.task, lock_dataset(verdict.assignment.task.dataset)
    if task.example and not has_input(dataset, submission.input):
        return task.example  # its import was undone: the work is paid, but not wanted
    return accept(
        dataset,
        submission.input,
        verdict.edit or submission.output,
        author=submission.assignment.user,
        approver=verdict.assignment.user,
        reason=task.get_kind_display() + (", edited in review" if verdict.edit else ""),
        correcting=task.questioned_id,
    )
