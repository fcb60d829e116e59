from itertools import zip_longest

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from accounts.http import signed_in
from curation.access import dataset_page
from curation.forms import BrowseForm, posted_number, posted_numbers, posted_text, typed_text
from curation.models import Conflict, Dataset, Role
from curation.queries.browsing import page_of_examples
from curation.queries.examples import (
    count_conflicts,
    find_conflict,
    find_example,
    history_of,
    open_conflicts,
)
from dashboard import curating

CONFLICTS_LISTED = 25


@dataset_page(Role.REVIEWER)
def examples(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST":
        ids, action = posted_numbers(request, "id"), request.POST.get("action", "")
        tag = request.POST.get("tag", "")
        count = curating.act_on(dataset, ids, action, signed_in(request), tag=tag)
        messages.success(request, f"{count} example{pluralize(count)} {curating.ACTIONS[action]}.")
        if request.GET.get("next") == "example":
            return redirect("example", dataset.slug, ids[0])
        if request.GET.get("next") == "quality":
            return redirect("quality-settings", dataset.slug)
        return redirect(request.get_full_path())
    form = BrowseForm(request.GET)
    context = {"dataset": dataset, "form": form, "is_filtered": form.has_changed()}
    if form.is_valid():
        sort, cursor = form.cleaned_data["sort"], form.cleaned_data["cursor"]
        context["page"] = page_of_examples(dataset, form.filters(), sort, cursor)
    return render(request, "dashboard/examples.html", context)


@dataset_page(Role.REVIEWER)
def example(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    example = find_example(dataset, id)
    context = {}
    if request.method == "POST":
        typed = {name: posted_text(request, name) for name in ("output", "reason")}
        try:
            curating.edit(
                example,
                signed_in(request),
                output=typed["output"],
                reason=typed["reason"],
                alternatives=[
                    typed_text(text) for text in request.POST.getlist("alternative") if text.strip()
                ],
                seen_change=posted_number(request, "seen"),
            )
            messages.success(request, "Saved as a new revision.")
            return redirect("example", dataset.slug, id)
        except ValidationError as refusal:
            context = {"error": " ".join(refusal.messages), "typed": typed}
    history = history_of(example)
    steps = list(zip_longest(history, history[1:]))
    page = {"dataset": dataset, "example": example, "steps": steps}
    return render(request, "dashboard/example.html", {**page, **context})


@require_POST
@dataset_page(Role.REVIEWER)
def go_back(request: HttpRequest, dataset: Dataset, id: int, revision: int) -> HttpResponse:
    earlier = get_object_or_404(find_example(dataset, id).revisions, pk=revision)
    curating.go_back(earlier, signed_in(request))
    messages.success(request, "The earlier revision is current again.")
    return redirect("example", dataset.slug, id)


@dataset_page(Role.REVIEWER)
def conflicts(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    waiting = open_conflicts(dataset).select_related("example", "change", "author")
    context = {
        "dataset": dataset,
        "conflicts": waiting[:CONFLICTS_LISTED],
        "count": count_conflicts(dataset),
        "outcomes": Conflict.Outcome.choices,
    }
    return render(request, "dashboard/conflicts.html", context)


@require_POST
@dataset_page(Role.REVIEWER)
def decide_conflict(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    conflict = find_conflict(dataset, id)
    curating.decide_conflict(conflict, signed_in(request), request.POST.get("outcome", ""))
    return redirect("conflicts", dataset.slug)
