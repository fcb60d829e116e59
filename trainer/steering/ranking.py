"""The order of inputs. After a run, its model reads a sample of them, and the best go first."""

import logging
import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from django.core.exceptions import ValidationError

from curation.models import Dataset, Example, Status
from curation.portions import within
from curation.queries.examples import visible
from curation.splits import HELD_OUT, Split
from jobs.lease import Crashed, Lease
from labeling.actions.ordering import put_first
from labeling.queries import pool
from trainer.asking import ask_model
from trainer.models import Run
from trainer.queries import plan_of
from trainer.serving.queries import requested_examples
from trainer.steering.choosing import mixed, most_informative
from trainer.steering.notes import Guess, latest_run, store_notes

SAMPLED = 5_000
QUEUED = 1_000
LOOKED_AHEAD = 100
MOST_CHARACTERS = 200_000  # that the model reads, on the CPU
MOST_LABELLED = 5_000  # that are compared with

log = logging.getLogger(__name__)


def next_inputs(run: Run, lease: Lease) -> list[int]:
    """The tasks to hand out first. Also stores the run's notes."""
    dataset, plan = Dataset.objects.get(pk=run.dataset_id), plan_of(run.dataset)
    pairs = _training_pairs(dataset)
    # Or a large pool would bury them, and they would keep later requests out for good.
    requested = pool.tasks_of(requested_examples(dataset))
    if not plan.ranks_inputs or not dataset.unlabelled:
        coming = dict(pool.training_by_age(dataset, QUEUED))
        store_notes(run, _guesses(run, coming, lease), pairs)
        return requested

    start = random.Random(f"{run.seed} {run.number}").randbytes(4)
    inputs = sample = dict(pool.training_by_chance(dataset, SAMPLED, start))
    guesses = _guesses(run, inputs, lease)
    store_notes(run, guesses, pairs)
    if guesses:  # an input that the model has not read cannot be compared with those that it has
        inputs = {task: inputs[task] for task in guesses}
    doubts = {task: 1 - guess.confidence for task, guess in guesses.items()}
    chosen = most_informative(inputs, doubts, [input for input, _ in pairs])
    training = mixed(chosen, sample, plan.random_percent / 100)
    return [*requested, *_with_held_out(dataset, training)]


def bring_held_out_forward(dataset: Dataset) -> None:
    """A file that lists its training inputs first would leave the first runs unmeasured."""
    dataset.refresh_from_db(fields=["counts"])
    expected = min(LOOKED_AHEAD, dataset.unlabelled) * _held_out_share(dataset)
    is_ours_to_order = plan_of(dataset).ranks_inputs and not latest_run(dataset)
    if is_ours_to_order and 2 * pool.held_out_among_next(dataset, LOOKED_AHEAD) < expected:
        training = dict(pool.training_by_age(dataset, QUEUED))
        put_first(dataset, _with_held_out(dataset, training))


def _with_held_out(dataset: Dataset, training: Iterable[int]) -> list[int]:
    held_out = pool.held_out_by_chance(dataset, QUEUED)
    return list(islice(mixed(training, held_out, _held_out_share(dataset)), QUEUED))


def _held_out_share(dataset: Dataset) -> float:
    return pool.count_unlabelled(dataset, *HELD_OUT) / max(dataset.unlabelled, 1)


def _guesses(run: Run, inputs: Mapping[int, str], lease: Lease) -> dict[int, Guess]:
    asked = within(inputs.values(), len, MOST_CHARACTERS)
    if not asked or not run.dataset.traits.is_exact:  # any one wording of a free text is unlikely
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
