"""What a reviewer or an owner does to examples directly."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Case, QuerySet, Value, When

from accounts.models import User
from curation.actions.changes import changing, revise
from curation.actions.datasets import lock_dataset
from curation.models import Change, Conflict, Dataset, Example, Revision, Status, Tag
from curation.models.examples import pack_alternatives
from curation.text import comparable
from curation.validation import check_text

LONGEST_TAG = 50


def edit(
    example: Example,
    editor: User,
    *,
    output: str,
    reason: str,
    alternatives: Sequence[str] | None = None,
    seen_change: int | None = None,
) -> Change:
    """`seen_change` is the change that the editor was looking at. A stale edit is refused."""
    for text in (output, *(alternatives or ())):
        check_text(text, "The output")
    check_text(reason, "The reason")
    with changing(example.dataset, editor, reason) as change:
        this = _still_there(example)
        if seen_change is not None and example.change_id != seen_change:
            raise ValidationError(
                "Someone changed this example while you were editing it.", code="conflict"
            )
        others = example.alternatives if alternatives is None else pack_alternatives(alternatives)
        if (output, others) == (example.output, example.alternatives):
            raise ValidationError("That is the output it already has.")
        status = example.status_once_answered
        revise(change, this, output=output, alternatives=others, author=editor, status=status)
    return change


def go_back(revision: Revision, editor: User) -> Change:
    reason = f"Went back to the revision of {revision.change.created_at:%Y-%m-%d %H:%M} UTC"
    with changing(revision.example.dataset, editor, reason) as change:
        content = {name: getattr(revision, name) for name in (*Revision.FIELDS, "status")}
        revise(change, _still_there(revision.example), **content)
    return change


def remove(dataset: Dataset, examples: QuerySet[Example], editor: User, reason: str) -> Change:
    check_text(reason, "The reason", may_be_blank=True)
    with changing(dataset, editor, reason or "Removed") as change:
        present = examples.filter(status__in=[Status.ACCEPTED, Status.UNLABELLED])
        revise(change, present, status=Status.REMOVED)
    return change


def restore(dataset: Dataset, examples: QuerySet[Example], editor: User, reason: str) -> Change:
    check_text(reason, "The reason", may_be_blank=True)
    status = Case(
        When(output__isnull=True, then=Value(Status.UNLABELLED)), default=Value(Status.ACCEPTED)
    )
    with changing(dataset, editor, reason or "Restored") as change:
        revise(change, examples.filter(status=Status.REMOVED), status=status)
    return change


def confirm(examples: QuerySet[Example]) -> int:
    """A person has found these labels right, so they are no suspects until they change."""
    return examples.filter(status=Status.ACCEPTED).update(is_confirmed=True)


def tag(dataset: Dataset, examples: QuerySet[Example], name: str) -> int:
    check_text(name, "The tag")
    name = comparable(name)
    if len(name) > LONGEST_TAG:
        raise ValidationError(f"A tag has at most {LONGEST_TAG} characters.")
    untagged = examples.exclude(tags__name=name).values_list("pk", flat=True)
    tags = [Tag(dataset=dataset, example_id=pk, name=name) for pk in untagged]
    return len(Tag.objects.bulk_create(tags, ignore_conflicts=True))


def untag(examples: QuerySet[Example], name: str) -> int:
    check_text(name, "The tag")
    return Tag.objects.filter(example__in=examples, name=comparable(name)).delete()[0]


@transaction.atomic
def decide_conflict(conflict: Conflict, reviewer: User, outcome: str) -> Change | None:
    if outcome not in Conflict.Outcome.values:
        raise ValidationError("The outcome is keep, replace or both.")
    lock_dataset(conflict.dataset)
    conflict.refresh_from_db()
    if conflict.outcome == outcome:  # a repeated request
        return None
    if conflict.outcome:
        raise ValidationError("This conflict has already been decided.", code="conflict")
    if conflict.author == reviewer and outcome != Conflict.Outcome.KEEP:
        raise ValidationError("This is your own answer, so someone else has to accept it.")
    conflict.outcome, conflict.decided_by = outcome, reviewer
    conflict.save(update_fields=["outcome", "decided_by"])
    if outcome == Conflict.Outcome.KEEP:
        return None

    example = conflict.example
    this = _still_there(example)
    status = example.status_once_answered
    with changing(conflict.dataset, reviewer, Conflict.Outcome(outcome).label) as change:
        if outcome == Conflict.Outcome.REPLACE or example.output is None:
            content = {name: getattr(conflict, name) for name in Conflict.FIELDS}
            content["metadata"] = conflict.metadata or example.metadata
            revise(change, this, status=status, **content)
        else:
            known = {comparable(text) for text in example.outputs}
            new = [text for text in conflict.outputs if comparable(text) not in known]
            revise(change, this, alternatives=pack_alternatives(example.other_outputs + new))
    return change


def _still_there(example: Example) -> QuerySet[Example]:
    example.refresh_from_db()
    if example.status == Status.WITHDRAWN:
        raise ValidationError("The import that added this example was undone.", code="conflict")
    return Example.objects.filter(pk=example.pk)
