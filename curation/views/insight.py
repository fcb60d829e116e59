"""Versions, and the health of the data."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from curation.access import dataset_page
from curation.actions.reports import latest_health, request_report
from curation.actions.snapshots import name_version
from curation.models import Dataset, Report, Role
from curation.queries.versions import find_snapshot, number_of, versions_of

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
def comparison(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    old, new = request.GET.get("old", "now"), request.GET.get("new", "now")
    numbers = number_of(dataset, old), number_of(dataset, new)
    report = request_report(dataset, Report.Kind.COMPARISON, *numbers)
    context = {"dataset": dataset, "report": report, "old": old, "new": new}
    return render(request, "curation/comparison.html", context)


@dataset_page(Role.REVIEWER)
def health(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST":
        request_report(dataset, Report.Kind.HEALTH)
        return redirect("health", dataset.slug)
    context = {"dataset": dataset, "report": latest_health(dataset)}
    return render(request, "curation/health.html", context)
