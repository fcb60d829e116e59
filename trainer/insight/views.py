from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from curation.access import dataset_page
from curation.forms import posted_text
from curation.models import Dataset, Role
from trainer.figures import format_share, headline
from trainer.insight.attention import attention_of
from trainer.insight.queries import compare
from trainer.insight.records import answers_of
from trainer.models import Run
from trainer.queries import find_run

LISTED = 50


@dataset_page(Role.REVIEWER)
def attention(request: HttpRequest, dataset: Dataset, number: int) -> HttpResponse:
    run = find_run(dataset, number)
    text, output = posted_text(request, "input"), posted_text(request, "output")
    if not text and "example" in request.GET:
        text = _validation_input(run, request.GET["example"])
    context: dict[str, Any] = {"dataset": dataset, "run": run, "text": text, "output": output}
    if text:
        try:
            context["map"] = found = attention_of(run, text, output or None)
            context["rows"] = zip(
                found["symbols"], found["probabilities"], found["attention"], strict=True
            )
        except ValidationError as refusal:
            context["refusal"] = " ".join(refusal.messages)
    return render(request, "trainer/insight/attention.html", context)


def _validation_input(run: Run, example_id: str) -> str:
    for answer in answers_of(run):
        if str(answer.id) == example_id:
            return answer.input
    raise Http404(f"Run {run.number} has no such validation example.")


@dataset_page(Role.REVIEWER)
def compare_runs(request: HttpRequest, dataset: Dataset, number: int) -> HttpResponse:
    other = request.GET.get("with", "")
    if not (other.isdecimal() and len(other) < 10):
        raise ValidationError("Choose a run to compare with.")
    found = compare(find_run(dataset, number), find_run(dataset, int(other)))
    measure = dataset.traits.measure
    context = {
        "dataset": dataset,
        "comparison": found,
        "label": headline(found.later)[0].label,
        "sides": [
            (run, score is not None and format_share(score, measure))
            for run, score in ((found.earlier, found.before), (found.later, found.after))
        ],
        "lists": [
            (title, len(changes), changes[:LISTED])
            for title, changes in zip(
                ("Fixed", "Broke") if measure == "accuracy" else ("Better", "Worse"),
                (found.fixed, found.broke),
                strict=True,
            )
        ],
    }
    return render(request, "trainer/insight/comparison.html", context)


urlpatterns = [
    path("attention/", attention, name="attention"),
    path("compare/", compare_runs, name="compare-runs"),
]
