from django.core.exceptions import ValidationError
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404
from django.utils import timezone

from curation.models import Dataset
from fastorm.reads import prepared
from jobs.models import ACTIVE
from trainer.models import Plan, Run, Slot


def plan_of(dataset: Dataset) -> Plan:
    return Plan.objects.filter(dataset=dataset).first() or Plan(dataset=dataset)


def runs_of(dataset: Dataset) -> QuerySet[Run]:
    return dataset.runs.select_related("job", "snapshot").order_by("-number")


def find_run(dataset: Dataset, number: int) -> Run:
    return get_object_or_404(runs_of(dataset), number=number)


def active_run(dataset: Dataset) -> Run | None:
    return runs_of(dataset).filter(job__state__in=ACTIVE).first()


def published_runs(dataset: Dataset, *, reverse: bool = False) -> QuerySet[Run]:
    return runs_of(dataset).filter(reverse=reverse, result__isnull=False)


def served_run(dataset: Dataset, *, reverse: bool = False) -> Run:
    return slot_of(dataset, reverse=reverse).served


def served_if_any(dataset: Dataset) -> Run | None:
    return published_runs(dataset).filter(pk__in=dataset.slots.values("served")).first()


@prepared
def _slot(dataset: Dataset, reverse: bool) -> QuerySet[Slot]:
    """In one query, so that a switch is seen whole or not at all."""
    slot = Slot.objects.filter(dataset=dataset, reverse=reverse)
    return slot.select_related("served", "trial").defer("served__curve", "trial__curve")


def slot_of(dataset: Dataset, *, reverse: bool = False) -> Slot:
    if slot := _slot.first(dataset, reverse):
        slot.dataset = dataset
        for run in filter(None, (slot.served, slot.trial)):
            run.dataset = dataset
        return slot
    command = f"train {dataset.slug}{' --reverse' if reverse else ''}"
    raise ValidationError(f"There is no model yet. Make one with `{command}`.", code="conflict")


def model_of(run: Run) -> str:
    """Its name in storage."""
    if not run.model:
        cause = "is no longer kept" if run.result else "does not exist"
        raise ValidationError(f"The model of run {run.number} {cause}.", code="conflict")
    return run.model


def datasets_due(**which: int) -> list[Dataset]:
    # A run that failed or was cancelled counts too, or it would start again at once.
    last_run = Run.objects.filter(dataset=OuterRef("pk"), reverse=False).order_by("-number")
    datasets = Dataset.objects.filter(is_draft=False, **which).alias(
        enough=Coalesce("plan__after_changes", Plan().after_changes),
        changes_since=F("revised") - Coalesce(Subquery(last_run.values("revised")[:1]), 0),
    )
    has_changed = Q(enough__gt=0, changes_since__gte=F("enough"), counts__train__accepted__gt=0)
    return list(datasets.filter(has_changed | Q(plan__due_at__lte=timezone.now())))


def is_run_coming(dataset: Dataset) -> bool:
    """Under way, or about to be started by the scheduler."""
    is_due = dataset.accepted_by_split["train"] and datasets_due(pk=dataset.pk)
    return bool(is_due or active_run(dataset))
