from typing import Any

from django.core.exceptions import ValidationError

from curation.models import Example
from curation.splits import Split
from curation.text import comparable
from curation.validation import check_text
from trainer.models import Run
from trainer.predictor import client
from trainer.queries import model_of


def attention_of(run: Run, input: str, output: str | None = None) -> dict[str, Any]:
    """Where the model looks as it writes that output, or else its own."""
    check_text(input, "The input")
    check_text(output or "", "The output", may_be_blank=True)
    if _is_tested(run, input):
        raise ValidationError(
            "That input is a test example. Studying those would make the test figure too high."
        )
    return client.explain(model_of(run), input, output)


def _is_tested(run: Run, text: str) -> bool:
    tested = Example.objects.filter(dataset=run.dataset, split=Split.TEST)
    if run.reverse:
        return tested.filter(output__in=[text, comparable(text)]).exists()
    return tested.filter(key=run.dataset.key_of(text)).exists()
