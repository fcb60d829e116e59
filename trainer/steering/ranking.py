"""After a run: its model reads a sample of the unlabelled inputs, and the best go first."""

import logging
import random
from collections.abc import Mapping, Sequence
from itertools import islice

from django.core.exceptions import ValidationError

from curation.models import Dataset, Example, Status
from curation.queries.examples import visible
from curation.splits import Split
from jobs.lease import Crashed, Lease
from labeling.queries import pool
from trainer.asking import ask_model
from trainer.models import Run
from trainer.queries import plan_of
from trainer.steering.choosing import mixed, most_informative, within
from trainer.steering.notes import Guess, store_notes

SAMPLED = 5_000
NEWEST = 100  # are always looked at, since they may be requests that the model was unsure of
QUEUED = 1_000
MOST_CHARACTERS = 200_000  # that the model reads, on the CPU
MOST_LABELLED = 5_000  # that are compared with

log = logging.getLogger(__name__)


def next_inputs(run: Run, lease: Lease) -> list[int]:
    """The tasks to hand out first. Also stores the run's notes."""
    dataset, plan = Dataset.objects.get(pk=run.dataset_id), plan_of(run.dataset)
    start = random.Random(f"{run.seed} {run.number}").randbytes(4)
    sample, inputs = [], {}
    if pool.count_unlabelled(dataset, Split.TRAIN):
        sample = pool.training_by_chance(dataset, SAMPLED, start)
        inputs = dict([*pool.newest_for_training(dataset, NEWEST), *sample])
    guesses = {} if dataset.traits.is_long else _guesses(run, inputs, lease)
    pairs = _training_pairs(dataset)
    store_notes(run, guesses, pairs)
    if not plan.ranks_inputs:
        return []

    if guesses:  # an input that the model has not read cannot be compared with those that it has
        inputs = {task: inputs[task] for task in guesses}
    doubts = {task: 1 - guess.confidence for task, guess in guesses.items()}
    chosen = most_informative(inputs, doubts, [input for input, _ in pairs])
    training = mixed(chosen, [task for task, _ in sample], plan.random_percent / 100)
    held_out_share = pool.count_unlabelled(dataset, *pool.HELD_OUT) / max(dataset.unlabelled, 1)
    held_out = pool.held_out_by_chance(dataset, QUEUED)
    return list(islice(mixed(training, held_out, held_out_share), QUEUED))


def _guesses(run: Run, inputs: Mapping[int, str], lease: Lease) -> dict[int, Guess]:
    if not (asked := within(list(inputs.values()), MOST_CHARACTERS)):
        return {}
    lease.report(1, "Choosing what to label next")
    try:
        return dict(zip(inputs, map(Guess._make, ask_model(run.model, asked, lease)), strict=False))
    except (ValidationError, Crashed) as error:  # no reason to lose the run
        log.warning("%s of %s could not rank inputs: %s", run, run.dataset.slug, error)
        return {}


def _training_pairs(dataset: Dataset) -> Sequence[tuple[str, str]]:
    accepted = Example.objects.filter(dataset=dataset, split=Split.TRAIN, status=Status.ACCEPTED)
    pairs = visible(dataset, accepted).order_by("key").values_list("input", "output")
    return [(input, output or "") for input, output in pairs[:MOST_LABELLED]]
