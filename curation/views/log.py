from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from curation.access import dataset_page
from curation.models import Dataset, Entry, Role
from curation.queries.log import log_of


@dataset_page(Role.OWNER)
def audit_log(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    topic = request.GET.get("topic", "")
    context = {
        "dataset": dataset,
        "page": Paginator(log_of(dataset, topic), 50).get_page(request.GET.get("page")),
        "topic": topic,
        "topics": [("", "All"), *Entry.Topic.choices],
    }
    return render(request, "curation/log.html", context)
