"""Once a run is published, nothing before it will be resumed, and old files can go."""

import re
from contextlib import suppress
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction

from curation.actions.datasets import lock_dataset
from curation.models import Dataset
from trainer.files import delete_folder
from trainer.models import TrialRequest
from trainer.queries import published_runs, slot_of

KEPT = {"model": 3, "record": 30}  # the latest of each direction, besides those of its slot


@transaction.atomic
def prune(dataset: Dataset, *, reverse: bool) -> None:
    lock_dataset(dataset)  # or a model could be promoted as it goes
    published, slot = published_runs(dataset, reverse=reverse), slot_of(dataset, reverse=reverse)
    runs = dataset.runs.filter(reverse=reverse, number__lte=published[0].number)
    for name in runs.exclude(checkpoint="").values_list("checkpoint", flat=True):
        transaction.on_commit(partial(default_storage.delete, name))
    runs.exclude(checkpoint="").update(checkpoint="")

    in_use = [pk for pk in (slot.served_id, slot.previous_id, slot.trial_id) if pk]
    TrialRequest.objects.filter(run__in=runs.exclude(pk__in=in_use)).delete()
    for field, most in KEPT.items():
        latest = published.values_list("pk", flat=True)[:most]
        old = runs.exclude(**{field: ""}).exclude(pk__in=[*in_use, *latest])
        for name in old.values_list(field, flat=True):
            transaction.on_commit(partial(delete_folder, name))
        old.update(**{field: ""})


def drop_strays(dataset: Dataset) -> None:
    """Delete what interrupted attempts stored but never recorded. Hold the dataset's job."""
    runs = {str(pk): names for pk, *names in dataset.runs.values_list("pk", "checkpoint", *KEPT)}
    recorded = {name for names in runs.values() for name in names}
    for place in ("checkpoints", "models", "records"):
        with suppress(FileNotFoundError):
            folders, files = default_storage.listdir(place)
            for names, delete in ((folders, delete_folder), (files, default_storage.delete)):
                for name in names:  # each begins with the id of its run
                    if re.split(r"\D", name)[0] in runs and f"{place}/{name}" not in recorded:
                        delete(f"{place}/{name}")
