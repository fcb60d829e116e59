"""The log of requests, where the owner keeps one, and the tasks that come of it."""

import random
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from curation.actions.datasets import lock_dataset
from curation.actions.training_inputs import add_training_inputs
from curation.models import Dataset, Example, Status
from curation.splits import Split
from curation.text import same
from curation.validation import check_text
from labeling.actions.opening import follow_change, send_to_relabel
from labeling.queries.backlog import unfinished_relabels
from payments.actions import lock_terms
from trainer.models import LoggedInput, Run, Serving, Slot, TrialRequest
from trainer.predictor.client import Answer
from trainer.queries import served_run
from trainer.serving.queries import LATEST

State = LoggedInput.State
PER_REQUEST = 100  # inputs, at random
MOST_LOGGED = 10_000  # and as many reports, which traffic must not push out
LONGEST = 20_000  # characters of an input
KEPT_FOR = timedelta(days=30)


def log_request(
    serving: Serving,
    run: Run,
    inputs: Sequence[str],
    answers: Sequence[Sequence[Answer]],
    disputed: Mapping[int, str],
) -> None:
    LoggedInput.objects.bulk_create(
        LoggedInput(
            dataset=run.dataset,
            run=run,
            input=inputs[i],
            key=run.dataset.key_of(inputs[i]),
            output=answers[i][0].output,
            confidence=answers[i][0].confidence,
            served_output=disputed.get(i),
            state=State.WANTED if serving.is_unsure(answers[i][0].confidence) else State.SURE,
        )
        for i in sorted(random.sample(range(len(inputs)), min(len(inputs), PER_REQUEST)))
        if inputs[i].strip() and len(inputs[i]) <= LONGEST
    )


def report(serving: Serving, input: str, output: str = "") -> None:
    """Say that the model's output for this input is wrong."""
    dataset = serving.dataset
    if not serving.logs_requests:
        raise ValidationError("Reports need the owner to turn on logging.", code="conflict")
    served_run(dataset)
    check_text(input, "The input")
    check_text(output, "The output", may_be_blank=True)
    if max(len(input), len(output)) > LONGEST:
        raise ValidationError(f"A reported text has at most {LONGEST:,} characters.")
    key = dataset.key_of(input)
    if not LoggedInput.objects.filter(dataset=dataset, key=key, confidence=None).exists():
        LoggedInput.objects.create(
            dataset=dataset, input=input, key=key, output=output, state=State.WANTED
        )


def tend_logs() -> None:
    """Out of the way of requests: open their tasks, and forget the old ones."""
    for slot in Slot.objects.exclude(trial=None):
        _keep_latest(TrialRequest.objects.filter(run=slot.trial_id), LATEST)
    for serving in Serving.objects.select_related("dataset"):
        logged = LoggedInput.objects.filter(dataset=serving.dataset)
        # Those whose task is open stay, since they are what the limit counts.
        spent = logged.exclude(pk__in=_with_open_task(serving.dataset))
        for rows in (spent.filter(confidence=None), spent.exclude(confidence=None)):
            _keep_latest(rows, MOST_LOGGED if serving.logs_requests else 0)
        if (expired := spent.filter(created_at__lt=timezone.now() - KEPT_FOR)).exists():
            expired.delete()
        if logged.filter(state=State.WANTED).exists() and _room(serving):
            _open_tasks(serving)


def _keep_latest(rows: QuerySet[Any], most: int) -> None:
    for last in rows.order_by("-id").values_list("id", flat=True)[most : most + 1]:
        rows.filter(id__lte=last).delete()


def _with_open_task(dataset: Dataset) -> list[int]:
    tasks = LoggedInput.objects.filter(dataset=dataset, state=State.TASK)
    relabelled = unfinished_relabels(dataset).values("example")
    waiting = tasks.filter(example__status=Status.UNLABELLED) | tasks.filter(example__in=relabelled)
    return list(waiting.values_list("id", flat=True))


def _room(serving: Serving) -> int:
    return max(0, serving.most_tasks - len(_with_open_task(serving.dataset)))


@transaction.atomic
def _open_tasks(serving: Serving) -> None:
    """Reports first, then the least sure."""
    dataset = serving.dataset
    lock_terms(dataset)
    lock_dataset(dataset)
    wanted = LoggedInput.objects.filter(dataset=dataset, state=State.WANTED)
    chosen = list(wanted.order_by(F("confidence").asc(nulls_first=True), "id")[: _room(serving)])
    inputs = [logged.input for logged in chosen]
    if change := add_training_inputs(dataset, inputs, "Unsure or reported predictions"):
        follow_change(change)
    taken = set()
    for logged in chosen:
        example = Example.objects.get(key=bytes(logged.key))
        is_new = change is not None and example.change_id == change.pk and example.pk not in taken
        if is_new or _relabel(logged, example):
            taken.add(example.pk)
            logged.state, logged.example = State.TASK, example
            logged.save(update_fields=["state", "example"])
        else:
            wanted.filter(pk=logged.pk).update(state=State.KNOWN)
    # Repeats of these inputs would otherwise take a turn each.
    keys = [bytes(logged.key) for logged in chosen]
    wanted.filter(key__in=keys, confidence__isnull=False).update(state=State.KNOWN)


def _relabel(logged: LoggedInput, example: Example) -> bool:
    """A reported output that is a training example's label casts doubt on that label."""
    is_its_label = any(same(logged.output, output) for output in example.outputs)
    if not (logged.is_reported and is_its_label and example.split == Split.TRAIN):
        return False
    shown = Example.objects.filter(pk=example.pk, change__number__isnull=False)
    return bool(send_to_relabel(logged.dataset, shown))
