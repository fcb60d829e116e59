from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.http import signed_in
from curation.forms import posted_text
from labeling.actions import appealing
from labeling.queries.work import open_submission, submissions_of

ROWS = 25
FILTERS = {
    "": "All",
    "waiting": "Waiting",
    "returned": "Sent back",
    "rejected": "Rejected",
    "appealed": "Appealed",
    "approved": "Approved",
}


def my_work(request: HttpRequest) -> HttpResponse:
    status = request.GET.get("status", "")
    submissions = submissions_of(signed_in(request), status)
    page = Paginator(submissions, ROWS).get_page(request.GET.get("page"))
    context = {"submissions": page, "filters": FILTERS, "status": status}
    return render(request, "labeling/my_work.html", context)


@require_POST
def appeal(request: HttpRequest, id: int) -> HttpResponse:
    submission = open_submission(signed_in(request), id)
    appealing.appeal(submission, posted_text(request, "reason"))
    messages.success(request, "Appealed. Someone else will decide.")
    return redirect(reverse("my-work", query={"status": "appealed"}))
