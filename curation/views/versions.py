from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from curation.access import dataset_page
from curation.actions.reports import request_comparison
from curation.actions.snapshots import name_version
from curation.models import Dataset, Role
from curation.queries.versions import find_comparison, find_snapshot, versions_of

UNNAMED_LISTED = 10


@dataset_page(Role.OWNER)
def versions(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST":
        number = request.POST.get("snapshot")
        snapshot = find_snapshot(dataset, number) if number else None
        version = name_version(dataset, request.POST.get("name", "").strip(), snapshot)
        messages.success(request, f"Version {version} is frozen.")
        return redirect("versions", dataset.slug)
    unnamed = dataset.snapshots.filter(name="").order_by("-number")[:UNNAMED_LISTED]
    snapshots = sorted([*versions_of(dataset), *unnamed], key=lambda each: -each.number)
    context = {"dataset": dataset, "snapshots": snapshots}
    return render(request, "curation/versions.html", context)


@dataset_page(Role.OWNER)
def compare(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    """Leads to a report of its own, because "now" moves on while the page waits for it."""
    sides = {side: request.GET.get(side, "now") for side in ("old", "new")}
    report = request_comparison(dataset, **sides)
    return redirect(reverse("comparison", args=[dataset.slug, report.pk], query=sides))


@dataset_page(Role.OWNER)
def comparison(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    context = {"dataset": dataset, "report": find_comparison(dataset, id)}
    sides = {side: request.GET.get(side, "now") for side in ("old", "new")}
    return render(request, "curation/comparison.html", {**context, **sides})
