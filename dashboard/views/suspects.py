"""Checking the least believable labels oneself, one key each, with no task and no review."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from accounts.http import signed_in
from curation.access import dataset_page
from curation.forms import posted_number, posted_text, typed_text
from curation.models import Dataset, Example, Role
from curation.queries.examples import find_example, suspects_of
from dashboard import curating
from labeling.views.frame import render_bench

REASON = "Checked as a suspect"


@dataset_page(Role.REVIEWER)
def suspects(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    skipped = _posted(request, "skipped") + ("skip" in request.POST)
    context: dict[str, Any] = {"skipped": skipped}
    if request.method == "POST" and "skip" not in request.POST:
        context["last"] = last = find_example(dataset, _posted(request, "id"))
        try:
            context["done"] = _decide(request, last)
        except ValidationError as refusal:
            context |= {"error": " ".join(refusal.messages), "last": None}
            context["unsaved"] = posted_text(request, "output")
    context["example"] = suspects_of(dataset)[skipped:].first()
    return render_bench(request, dataset, "dashboard/suspects.html", context)


def _decide(request: HttpRequest, example: Example) -> str:
    seen, editor = _posted(request, "seen"), signed_in(request)
    unchanged = Example.objects.filter(pk=example.pk, change=seen)
    output = example.suggestion if "suggestion" in request.POST else posted_text(request, "output")
    if output == typed_text(example.output or ""):
        curating.confirm(example.dataset, unchanged)
        return "Marked as correct."
    curating.edit(example, editor, output=output, reason=REASON, seen_change=seen)
    return "Corrected."


def _posted(request: HttpRequest, name: str) -> int:
    return posted_number(request, name) or 0
