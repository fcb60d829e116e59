"""A new model meets the served one, on the validation examples as they are now."""

import logging

from django.core.exceptions import ValidationError

from curation.portions import within
from jobs.lease import Crashed, Lease
from trainer.asking import ask_model
from trainer.insight.comparison import Comparison
from trainer.insight.records import answers_of
from trainer.models import Run

MOST_CHARACTERS = 200_000  # that the served model reads afresh, on the CPU
log = logging.getLogger(__name__)


def compare_with_served(run: Run, lease: Lease) -> Comparison | None:
    slot = run.dataset.slots.filter(reverse=run.reverse).first()
    if slot is None:
        return None
    answers, predictions = answers_of(run), {}
    try:
        predictions = {answer.input: answer.prediction for answer in answers_of(slot.served)}
        # Or a model that was lucky on its first few examples would never be replaced.
        added = [a.input for a in sorted(answers) if a.input not in predictions]
        if asked := within(added, len, MOST_CHARACTERS):
            lease.report(1, "Comparing with the served model")
            outputs = [output for output, _ in ask_model(slot.served.model, asked, lease)]
            predictions |= zip(asked, outputs, strict=True)
    except (ValidationError, Crashed, FileNotFoundError) as error:  # no reason to lose this run
        log.warning("%s of %s could not answer: %s", slot.served, run.dataset.slug, error)
    return Comparison.of(slot.served, predictions, run, answers)
