from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import OuterRef, Subquery

from accounts.models import User
from curation.actions.changes import changing, revise
from curation.actions.datasets import lock_dataset
from curation.models import Change, Conflict, Import, Revision, Status
from curation.queries.examples import examples_of_change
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
    with changing(upload.dataset, editor, f"Undid the import of {upload.name}") as change:
        untouched = examples_of_change(upload.change).filter(is_confirmed=False)
        filled = Revision.objects.filter(replaced_by=upload.change)
        earlier = filled.filter(example=OuterRef("pk"))
        content = {name: Subquery(earlier.values(name)) for name in (*Revision.FIELDS, "status")}
        revise(change, untouched.filter(pk__in=filled.values("example")), **content)
        revise(change, untouched, status=Status.WITHDRAWN, key=None)
        Conflict.objects.filter(change=upload.change, outcome="").delete()
    upload.undo = change
    upload.save(update_fields=["undo"])
    return change
