"""New inputs for a pool that runs dry: made up by the language model, vetted by a person."""

import random
from collections.abc import Collection
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from curation.actions.datasets import lock_dataset
from curation.actions.training_inputs import add_training_inputs
from curation.bulk import already_stored
from curation.models import Dataset, Example
from curation.queries.examples import examples_of_change
from curation.splits import Split
from labeling.actions.opening import follow_change
from labeling.queries.pool import count_unlabelled
from payments.actions import lock_terms
from trainer.models import Candidate
from trainer.steering.language import FEWEST_EXAMPLES
from trainer.steering.notes import latest_run, notes_of

State = Candidate.State
MOST_WAITING = 25
TRIES = 2_000
DRY_BELOW = 50  # unlabelled training inputs


def waiting_candidates(dataset: Dataset) -> QuerySet[Candidate]:
    return Candidate.objects.filter(dataset=dataset, state=State.WAITING).order_by("id")


def suggest_if_dry(dataset: Dataset) -> None:
    dataset.refresh_from_db(fields=["counts"])
    if count_unlabelled(dataset, Split.TRAIN) < DRY_BELOW:
        with suppress(ValidationError):
            suggest_inputs(dataset)


def suggest_inputs(dataset: Dataset) -> None:
    """Fill the list that waits to be vetted."""
    made = _made_up(dataset)
    with transaction.atomic():
        lock_dataset(dataset)
        for model in (Example, Candidate):
            for key in already_stored(model, "key", list(made) or [b""]):
                del made[bytes(key)]
        waiting = waiting_candidates(dataset).count()
        if not (made or waiting):
            raise ValidationError(
                "The language model finds no input that is new. Import some.", code="conflict"
            )
        new = [Candidate(dataset=dataset, key=key, input=text) for key, text in made.items()]
        Candidate.objects.bulk_create(new[: MOST_WAITING - waiting])


@transaction.atomic
def vet(dataset: Dataset, add: Collection[int] = (), discard: Collection[int] = ()) -> int:
    """Returns how many became tasks, all in the train split. One that is decided stays so."""
    if set(add) & set(discard):
        raise ValidationError("An input cannot be both added and discarded.")
    lock_terms(dataset)
    lock_dataset(dataset)
    waiting = waiting_candidates(dataset)
    inputs = list(waiting.filter(pk__in=add).values_list("input", flat=True))
    waiting.filter(pk__in=add).update(state=State.ADDED)
    waiting.filter(pk__in=discard).update(state=State.DISCARDED)
    change = add_training_inputs(dataset, inputs, "Made up by the language model, and vetted")
    if change is None:
        return 0
    follow_change(change)
    return examples_of_change(change).count()


def _made_up(dataset: Dataset) -> dict[bytes, str]:
    if dataset.traits.is_long:
        raise ValidationError("A character model cannot write long texts that make sense.")
    notes = notes_of(latest_run(dataset))
    if notes.language is None:
        raise ValidationError(
            f"This needs a run on {FEWEST_EXAMPLES} or more training examples.", code="conflict"
        )
    inputs, rng = notes.language.inputs, random.Random()
    texts = dict.fromkeys(inputs.model.write(rng, notes.longest_input) for _ in range(TRIES))
    usable = (text for text in texts if text and text == text.strip())
    return {dataset.key_of(text): text for text in usable if not inputs.finds_odd(text)}
