"""What the pages of the workbench share."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from accounts.http import signed_in
from curation.models import Dataset
from labeling.models import Exemplar
from labeling.queries.quality import exemplars_of
from payments.queries import earnings_of, terms_of


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def active_seconds(request: HttpRequest) -> float | None:
    """A faulty figure must not cost anyone their answer."""
    try:
        return forms.FloatField(min_value=0).clean(request.POST.get("seconds"))  # type: ignore[no-any-return]
    except ValidationError:
        return None


def render_bench(
    request: HttpRequest, dataset: Dataset, template: str, context: dict[str, Any]
) -> HttpResponse:
    """After a move, only the task is sent again, without the page around it."""
    context |= {
        "dataset": dataset,
        "frame": "labeling/_bench.html" if is_htmx(request) else "labeling/bench.html",
        "worked": exemplars_of(dataset, Exemplar.Use.WORKED).order_by("id"),
    }
    if terms_of(dataset).is_paid:
        context["earnings"] = earnings_of(signed_in(request))
    response = render(request, template, context)
    add_never_cache_headers(response)  # Back must not show a task that is done
    return response
