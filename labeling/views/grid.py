"""A page of short pairs, decided at once."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.http import signed_in
from curation.access import dataset_page
from curation.forms import posted_numbers
from curation.models import Dataset, Role
from labeling.actions import claiming, reviewing, undoing
from labeling.models import Assignment
from labeling.queries.backlog import count_waiting
from labeling.queries.quality import policy_of
from labeling.queries.queue import why_none
from labeling.queries.work import rivals_of
from labeling.views.frame import active_seconds, render_bench


@dataset_page(Role.REVIEWER)
def grid(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if dataset.traits.is_long:
        return redirect("review", dataset.slug)
    user = signed_in(request)
    context: dict[str, Any] = {}
    if request.method == "POST":
        try:
            context = (
                _undo(request, dataset) if "undo" in request.POST else _decide(request, dataset)
            )
        except ValidationError as refusal:
            context = {"error": " ".join(refusal.messages)}
            context["marked"] = posted_numbers(request, "reject")
    held = claiming.claim_several(dataset, user, Role.REVIEWER, claiming.MOST_AT_ONCE)
    context |= {
        "rows": [(assignment, rivals_of(assignment.task)) for assignment in held],
        "obstacle": None if held else why_none(dataset, user, Role.REVIEWER),
        "waiting": count_waiting(dataset, Role.REVIEWER),
        "policy": policy_of(dataset),
        "price": sum(assignment.price for assignment in held),
    }
    return render_bench(request, dataset, "labeling/grid.html", context)


def _decide(request: HttpRequest, dataset: Dataset) -> dict[str, Any]:
    rejected, reason = set(posted_numbers(request, "reject")), request.POST.get("reason", "")
    decisions = {
        assignment: {"decision": "reject", "reason": reason}
        if assignment.pk in rejected
        else {"decision": "approve"}
        for assignment in _posted(request, dataset, "id")
    }
    reviews = reviewing.review_several(dataset, decisions, active_seconds(request))
    approved = sum(review.approves for review in reviews)
    done = f"{approved} approved, {len(reviews) - approved} rejected."
    return {"done": done, "decided": [review.assignment_id for review in reviews]}


@transaction.atomic
def _undo(request: HttpRequest, dataset: Dataset) -> dict[str, Any]:
    decided = _posted(request, dataset, "undo")
    marked = [one.pk for one in decided if hasattr(one, "review") and not one.review.approves]
    for assignment in reversed(decided):
        undoing.undo_review(assignment)
    return {"done": "Undone. Decide again.", "marked": marked}


def _posted(request: HttpRequest, dataset: Dataset, name: str) -> list[Assignment]:
    ids = posted_numbers(request, name)[: claiming.MOST_AT_ONCE]
    theirs = Assignment.objects.filter(user=signed_in(request), dataset=dataset, role=Role.REVIEWER)
    return list(theirs.filter(pk__in=ids).select_related("dataset", "user").order_by("pk"))
