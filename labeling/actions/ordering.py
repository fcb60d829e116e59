"""The order in which inputs are handed out."""

from collections.abc import Sequence

from django.db import transaction

from curation.models import Dataset, Role
from labeling.actions.opening import RELABEL_RANK
from labeling.models import UNFINISHED, Submission, Task
from payments.actions.reserving import lock_terms


@transaction.atomic
def put_first(dataset: Dataset, task_ids: Sequence[int]) -> None:
    """These come after relabels, in this order. All others go back to the order of import."""
    lock_terms(dataset)
    ranked = Task.objects.filter(dataset=dataset, role=Role.CONTRIBUTOR, state__in=UNFINISHED)
    ranked.filter(rank__gt=RELABEL_RANK, rank__lt=0).update(rank=0)
    if not task_ids:
        return
    # Someone's pay waits for the other answers to these, so they must not fall behind.
    begun = Submission.objects.filter(dataset=dataset, status="waiting", judge="peers")
    order = list(dict.fromkeys([*begun.order_by("task").values_list("task", flat=True), *task_ids]))
    step = -RELABEL_RANK / (len(order) + 1)
    tasks = [Task(pk=pk, rank=RELABEL_RANK + step * place) for place, pk in enumerate(order, 1)]
    Task.objects.bulk_update(tasks, ["rank"], batch_size=200)
