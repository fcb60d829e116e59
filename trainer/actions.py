"""Deciding when to train."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from cronsim import CronSim
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from curation.actions.datasets import lock_dataset
from curation.models import Dataset
from curation.validation import save_checked
from jobs.actions import enqueue
from trainer.models import Plan, Run
from trainer.queries import active_run, datasets_due, plan_of, published_runs, runs_of

LARGEST_SEED = 2**31 - 1


def job_key(dataset: Dataset) -> str:
    return f"train:{dataset.pk}"


@transaction.atomic
def set_plan(dataset: Dataset, **values: Any) -> Plan:
    lock_dataset(dataset)
    plan = plan_of(dataset)
    schedule = (plan.cron, plan.time_zone)
    save_checked(plan, **values)
    if schedule != (plan.cron, plan.time_zone):
        plan.due_at = _next_time(plan)
        plan.save(update_fields=["due_at"])
    return plan


@transaction.atomic
def request_run(
    dataset: Dataset,
    *,
    trigger: str = Run.Trigger.REQUEST,
    reverse: bool = False,
    seed: int = 0,
    effort: str = "",
    force: bool = False,
    queues: Sequence[str] = ("gpu", "cpu"),
) -> Run:
    """A new run, or else the one under way or last published, if that is the same run."""
    if not 0 <= seed <= LARGEST_SEED:
        raise ValidationError(f"A seed is a whole number from 0 to {LARGEST_SEED}.")
    dataset, plan = lock_dataset(dataset), plan_of(dataset)
    if not dataset.accepted_by_split["train"]:
        raise ValidationError("There are no training examples yet. Import or accept some first.")
    run = Run(
        dataset=dataset,
        trigger=trigger,
        reverse=reverse,
        seed=seed,
        effort=effort or plan.effort,
        pretrained=plan.pretrained,
        code_version=_code_version(),
        revised=dataset.revised,
    )
    published = None if force else published_runs(dataset, reverse=reverse).first()
    for earlier in (active_run(dataset), published):
        if earlier and earlier.recipe == run.recipe:
            return earlier
    busy = "A run is already under way. Let it finish, or cancel it."
    run.job = enqueue("train", job_key(dataset), queues=queues, if_busy=busy)
    latest = runs_of(dataset).first()
    run.number = latest.number + 1 if latest else 1
    run.save()
    return run


def start_due_runs() -> None:
    for dataset in datasets_due():
        with transaction.atomic():
            lock_dataset(dataset)  # there may be two beats
            if not active_run(dataset) and (due := datasets_due(pk=dataset.pk)):
                _start_due_run(due[0])


def _start_due_run(dataset: Dataset) -> None:
    plan = plan_of(dataset)
    trigger = Run.Trigger.CHANGES
    if plan.due_at and plan.due_at <= timezone.now():
        trigger = Run.Trigger.SCHEDULE
        plan.due_at = _next_time(plan)
        plan.save(update_fields=["due_at"])
    published = published_runs(dataset).first()
    is_unchanged = published and published.revised == dataset.revised
    if dataset.accepted_by_split["train"] and not is_unchanged:
        request_run(dataset, trigger=trigger)


def _next_time(plan: Plan) -> datetime | None:
    if not plan.cron:
        return None
    return next(CronSim(plan.cron, timezone.now().astimezone(ZoneInfo(plan.time_zone))), None)


@cache
def _code_version() -> str:
    digest = hashlib.sha256()
    for path in sorted((Path(__file__).parent / "engine").rglob("*.py")):
        digest.update(path.read_bytes())
    return f"{settings.VERSION}+{digest.hexdigest()[:8]}"
