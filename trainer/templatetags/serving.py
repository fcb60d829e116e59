from typing import Any

from django import template

from curation.models import Dataset
from trainer.queries import served_if_any
from trainer.serving.queries import drift_of

register = template.Library()


@register.inclusion_tag("trainer/serving/_summary.html")
def serving_summary(dataset: Dataset) -> dict[str, Any]:
    served = served_if_any(dataset)
    return {"dataset": dataset, "run": served, "drift": served and drift_of(dataset)}
