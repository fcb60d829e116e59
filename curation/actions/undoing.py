from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import OuterRef, Subquery

from accounts.models import User
from curation.actions.changes import changing, revise
from curation.actions.datasets import lock_dataset
from curation.models import Change, Conflict, Dataset, Example, Import, Revision, Status
from curation.queries.imports import is_importing, later_import_relying_on


@transaction.atomic
def undo_import(upload: Import, editor: User | None) -> Change:
    """Take back what the import did, except to examples that people have changed or confirmed."""
    lock_dataset(upload.dataset)
    upload.refresh_from_db()
    if upload.undo:  # a repeated request
        return upload.undo
    if upload.change is None:
        raise ValidationError("This file has not been imported.", code="conflict")
    if is_importing(upload.dataset):
        raise ValidationError("Let the running import finish first.", code="conflict")
    if later := later_import_relying_on(upload):
        raise ValidationError(
            f"Import {later.pk} ({later.name}) has some of the same inputs, and would lose them. "
            "Undo that one first, and import its file again afterwards.",
            code="conflict",
        )
    reason = f"Undid the import of {upload.name}"
    upload.undo = revert(upload.dataset, [upload.change.pk], editor, reason)
    upload.save(update_fields=["undo"])
    return upload.undo


def revert(dataset: Dataset, changes: list[int], editor: User | None, reason: str) -> Change:
    """Take back these changes, except to examples that people have changed or confirmed since."""
    with changing(dataset, editor, reason) as change:
        untouched = Example.objects.filter(dataset=dataset, change__in=changes, is_confirmed=False)
        replaced = Revision.objects.filter(replaced_by__in=changes)
        earlier = Revision.objects.filter(replaced_by=OuterRef("change"), example=OuterRef("pk"))
        content = {name: Subquery(earlier.values(name)) for name in (*Revision.FIELDS, "status")}
        revise(change, untouched.filter(pk__in=replaced.values("example")), **content)
        revise(change, untouched, status=Status.WITHDRAWN, key=None)
        Conflict.objects.filter(change__in=changes, outcome="").delete()
    return change
