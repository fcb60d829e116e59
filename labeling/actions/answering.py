from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User
from curation.models import Dataset, Role
from curation.queries.examples import has_input
from curation.validation import check_text
from labeling.actions.claiming import assign, finish, lock, move
from labeling.models import Assignment, Submission, Task
from payments import actions as payments

OUT_OF_BUDGET = "This dataset's budget is used up, so new work is paused until an owner raises it."


@transaction.atomic
def submit(assignment: Assignment, output: str) -> Submission:
    if assignment.task.kind == Task.Kind.REVIEW:
        raise ValidationError("This assignment is a review: approve it or reject it.")
    check_text(output, "The answer")
    lock(assignment)
    if earlier := Submission.objects.filter(assignment=assignment).first():
        if earlier.output != output:
            raise ValidationError("You have already answered this task.", code="conflict")
        return earlier  # a repeated request
    return _hand_in(Submission(assignment=assignment, input=assignment.task.input, output=output))


@transaction.atomic
def propose(dataset: Dataset, user: User, input: str, output: str) -> Submission:
    check_text(input, "The input")
    check_text(output, "The answer")
    terms = payments.lock_terms(dataset)
    key = dataset.key_of(input)
    waiting = Submission.objects.filter(proposed_key=key).select_related("assignment").first()
    if waiting and (waiting.assignment.user_id, waiting.output) == (user.pk, output):
        return waiting  # a repeated request
    if waiting or has_input(dataset, input):
        raise ValidationError("The dataset already has that input. Try another.", code="conflict")
    if Submission.objects.filter(
        assignment__user=user,
        assignment__task__dataset=dataset,
        status=Submission.Status.REJECTED,
        input=input,
        output=output,
    ).exists():
        raise ValidationError("A reviewer has already rejected that pair.", code="conflict")
    assignment = assign(terms, Task(dataset=dataset, kind=Task.Kind.PROPOSE), user)
    if assignment is None:
        raise ValidationError(OUT_OF_BUDGET, code="conflict")
    return _hand_in(Submission(assignment=assignment, input=input, output=output, proposed_key=key))


def _hand_in(submission: Submission) -> Submission:
    assignment, task = submission.assignment, submission.assignment.task
    finish(assignment)
    submission.save()
    move(task, Task.State.SUBMITTED)
    Task.objects.create(
        dataset_id=task.dataset_id, kind=Task.Kind.REVIEW, role=Role.REVIEWER, submission=submission
    )
    payments.mark_pending(assignment.answer_reference, assignment.user)
    return submission
