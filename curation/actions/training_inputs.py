"""Inputs that a model chose. They are no fair sample, so none of them may be held out."""

from collections.abc import Sequence

from django.db import transaction

from curation.actions.changes import changing
from curation.actions.datasets import lock_dataset
from curation.models import Change, Dataset, Example, Status
from curation.splits import Split


@transaction.atomic
def add_training_inputs(dataset: Dataset, inputs: Sequence[str], reason: str) -> Change | None:
    """Add those that are new, unlabelled. One that is there already keeps its split."""
    lock_dataset(dataset)
    new = {dataset.key_of(text): text for text in inputs}
    for key in Example.objects.filter(key__in=new).values_list("key", flat=True):
        del new[bytes(key or b"")]
    if not new:
        return None
    with changing(dataset, None, reason) as change:
        shared = {"dataset": dataset, "split": Split.TRAIN, "status": Status.UNLABELLED}
        Example.objects.bulk_create(
            Example(change=change, key=key, input=text, **shared) for key, text in new.items()
        )
    return change
