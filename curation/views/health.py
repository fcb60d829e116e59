from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from curation.access import dataset_page
from curation.actions.reports import latest_health, request_report
from curation.models import Dataset, Report, Role


@dataset_page(Role.REVIEWER)
def health(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST":
        request_report(dataset, Report.Kind.HEALTH)
        return redirect("health", dataset.slug)
    context = {"dataset": dataset, "report": latest_health(dataset)}
    return render(request, "curation/health.html", context)
