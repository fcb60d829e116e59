"""The random audit. A label counts as wrong once a second person, or an owner, says so too."""

from django.core.exceptions import ValidationError
from django.db import transaction

from curation.models import Dataset, Example, Role, Status
from curation.queries.examples import examples_of
from fastorm.writes import store
from labeling.actions.opening import send_to_relabel
from labeling.models import Audit, Exemplar, Review, Task
from labeling.queries.quality import owns
from labeling.rules import is_correction
from payments.actions import reserving

USUAL_SIZE = 200
LARGEST = 5000


def start_audit(dataset: Dataset, size: int = USUAL_SIZE) -> Audit:
    """Draws from every split alike. What is left of an earlier audit is dropped."""
    if not 10 <= size <= LARGEST:
        raise ValidationError(f"An audit has from 10 to {LARGEST:,} examples.")
    accepted = examples_of(dataset).filter(status=Status.ACCEPTED)
    shuffled = accepted.order_by("?").values_list("pk", flat=True)
    drawn = list(shuffled[:size])  # slow, so before the lock
    if not drawn:
        raise ValidationError("There is no accepted example to audit yet.", code="conflict")
    with transaction.atomic():
        reserving.lock_terms(dataset)
        left = Task.objects.filter(audit__dataset=dataset, state=Task.State.OPEN)
        left.update(state=Task.State.CANCELLED)
        audit = Audit.objects.create(dataset=dataset, size=len(drawn))
        examples = Example.objects.in_bulk(drawn)
        Task.objects.bulk_create(
            Task(
                dataset=dataset,
                kind=Task.Kind.AUDIT,
                role=Role.REVIEWER,
                audit=audit,
                example=example,
                questioned_id=example.change_id,
                shown=example.output or "",
                barred_id=example.author_id,
            )
            for example in map(examples.__getitem__, drawn)
        )
    return audit


def note_finding(verdict: Review) -> None:
    task, reviewer = verdict.assignment.task, verdict.assignment.user
    is_wrong = not verdict.approves or is_correction(task.dataset, verdict.edit, task.shown)
    is_second = task.is_wrong is not None
    if is_second:
        task.assignments.filter(state="finished").update(agreed=is_wrong)
    store(task, is_wrong=is_wrong)
    if is_wrong and (is_second or owns(reviewer, task.dataset)):
        unchanged = Example.objects.filter(pk=task.example_id or 0, change=task.questioned_id or 0)
        Exemplar.objects.filter(example__in=unchanged).delete()
        send_to_relabel(task.dataset, unchanged)
    elif is_wrong:
        store(task, state=Task.State.OPEN)


def forget_finding(task: Task) -> None:
    """After an undo. A review that is left can only be a first one that found the label wrong."""
    has_review = Review.objects.filter(assignment__task=task).exists()
    store(task, is_wrong=has_review or None)
    task.assignments.update(agreed=None)
    relabels = Task.objects.filter(example=task.example, kind=Task.Kind.RELABEL, pk__gt=task.pk)
    relabels.filter(state=Task.State.OPEN).update(state=Task.State.CANCELLED)
