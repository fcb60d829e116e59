"""Answering a request."""

import logging
import random
import time
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.db import DatabaseError

from curation.text import same
from curation.validation import check_text
from trainer.models import Run, Serving, TrialRequest
from trainer.predictor import client
from trainer.queries import slot_of
from trainer.serving.request_log import log_request

MOST_INPUTS = 10_000
MOST_ANSWERS = 20
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reply:
    run: Run
    answers: list[list[client.Answer]]  # for each input, the best first
    seconds: float
    disputed: dict[int, str]  # on trial: by position, what the served model said instead


def predict(
    serving: Serving, inputs: list[str], *, reverse: bool = False, n_best: int = 1
) -> Reply:
    _check(inputs, n_best)
    slot = slot_of(serving.dataset, reverse=reverse)
    reply = served = _ask(slot.served, inputs, n_best)
    trial = slot.trial if random.randrange(100) < serving.trial_percent else None
    if trial:
        reply = _try(trial, inputs, n_best, served)
    try:
        if trial:
            _count_trial(trial, reply, served)
        if serving.logs_requests and not reverse:
            log_request(serving, reply.run, inputs, reply.answers, reply.disputed)
    except DatabaseError as error:  # the answer matters more than its record
        log.warning("A request to %s was not recorded: %s", serving.dataset.slug, error)
    return reply


def _check(inputs: list[str], n_best: int) -> None:
    if not 1 <= n_best <= MOST_ANSWERS:
        raise ValidationError(f"n_best is from 1 to {MOST_ANSWERS}.")
    if not 1 <= len(inputs) <= MOST_INPUTS:
        raise ValidationError(f"Send from 1 to {MOST_INPUTS:,} inputs at once.")
    for number, text in enumerate(inputs, start=1):
        check_text(text, f"Input {number}", may_be_blank=True)


def _ask(run: Run, inputs: list[str], n_best: int) -> Reply:
    started = time.perf_counter()
    answers = client.predict(run.model, inputs, n_best)
    return Reply(run, answers, time.perf_counter() - started, {})


def _try(trial: Run, inputs: list[str], n_best: int, served: Reply) -> Reply:
    try:
        reply = _ask(trial, inputs, n_best)
    except client.Unavailable:
        return served
    both = enumerate(zip(reply.answers, served.answers, strict=True))
    disputed = {
        i: old[0].output for i, (new, old) in both if not same(new[0].output, old[0].output)
    }
    return replace(reply, disputed=disputed)


def _count_trial(trial: Run, reply: Reply, served: Reply) -> None:
    TrialRequest.objects.create(
        run=trial,
        inputs=len(reply.answers),
        disagreements=len(reply.disputed),
        seconds=None if reply is served else reply.seconds,
        served_seconds=served.seconds,
    )
