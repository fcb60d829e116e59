"""Deciding which model answers."""

import math
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from curation.actions.datasets import lock_dataset
from curation.models import Dataset
from curation.validation import save_checked
from trainer.insight.comparison import Comparison
from trainer.models import LoggedInput, Run, Serving, Slot
from trainer.predictor.client import warm_up
from trainer.queries import model_of, slot_of
from trainer.serving.queries import serving_of


@transaction.atomic
def set_serving(dataset: Dataset, **values: Any) -> Serving:
    if math.isnan(values.get("unsure_below", 0)):
        raise ValidationError({"unsure_below": "This is a number from 0 to 1."})
    lock_dataset(dataset)
    serving = serving_of(dataset)
    save_checked(serving, **values)
    if not serving.logs_requests:
        LoggedInput.objects.filter(dataset=dataset).delete()
    return serving


@transaction.atomic
def offer(run: Run, comparison: Comparison | None) -> None:
    """Serve a new model, put it on trial, or hold it back."""
    lock_dataset(run.dataset)
    slot = run.dataset.slots.filter(reverse=run.reverse).first()
    if slot is None:
        _switch(Slot(dataset=run.dataset, reverse=run.reverse, served=run), trial=None)
        _record(run, "Served, as the first model.")
    elif comparison is None or comparison.earlier != slot.served:
        _record(run, "Not served: the served model changed during the run.", is_cleared=False)
    elif comparison.gain < 0:
        _record(run, f"Not served, as it is worse: {comparison}.", is_cleared=False)
    elif serving_of(run.dataset).trial_percent:
        _switch(slot, trial=run)
        _record(run, f"Put on trial: {comparison}.")
    else:
        _switch(slot, served=run, previous=slot.served, trial=None)
        _record(run, f"Promoted: {comparison}.")


@transaction.atomic
def serve(run: Run, *, force: bool = False) -> Slot:
    """Promote this model, or roll back to it. Either ends a trial."""
    lock_dataset(run.dataset)
    run.refresh_from_db(fields=["model", "is_cleared", "verdict"])
    model_of(run)
    if not (run.is_cleared or force):
        raise ValidationError(f"{run.verdict} It takes `force` to serve it.", code="conflict")
    slot = slot_of(run.dataset, reverse=run.reverse)
    if slot.served != run:
        _switch(slot, served=run, previous=slot.served, trial=None)
    if not run.is_cleared:
        _record(run, f"{run.verdict} An owner then served it anyway.")
    return slot


@transaction.atomic
def end_trial(run: Run) -> Slot:
    lock_dataset(run.dataset)
    slot = slot_of(run.dataset, reverse=run.reverse)
    if slot.trial == run:
        _switch(slot, trial=None)
    return slot


def _switch(slot: Slot, **runs: Run | None) -> None:
    for name, run in runs.items():
        setattr(slot, name, run)
    slot.save()
    transaction.on_commit(partial(warm_up, (slot.trial or slot.served).model))


def _record(run: Run, verdict: str, *, is_cleared: bool = True) -> None:
    run.verdict, run.is_cleared = verdict, is_cleared
    run.save(update_fields=["verdict", "is_cleared"])
