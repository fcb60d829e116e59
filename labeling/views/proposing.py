from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.html import escape
from django.views.decorators.http import require_POST

from accounts.http import signed_in
from curation.access import dataset_page
from curation.forms import posted_text
from curation.models import Dataset, Role
from labeling.actions import answering
from labeling.queries.quality import policy_of
from labeling.queries.work import is_known_input, undoable_of
from labeling.views.frame import active_seconds, render_bench
from payments.queries import terms_of


@dataset_page(Role.CONTRIBUTOR)
def propose(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    user = signed_in(request)
    context: dict[str, Any] = {}
    if request.method == "POST":
        input, output = (posted_text(request, name) for name in ("input", "output"))
        try:
            answering.propose(dataset, user, input, output, seconds=active_seconds(request))
            context["done"] = "Proposed."
        except ValidationError as refusal:
            context |= {"error": " ".join(refusal.messages), "input": input, "text": output}
    context |= {
        "price": terms_of(dataset).price("propose", ""),
        "policy": policy_of(dataset),
        "last": undoable_of(dataset, user, Role.CONTRIBUTOR),
    }
    return render_bench(request, dataset, "labeling/propose.html", context)


@require_POST
@dataset_page(Role.CONTRIBUTOR)
def check_input(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    is_known = is_known_input(dataset, request.POST.get("input", ""))
    return HttpResponse(escape(answering.KNOWN_INPUT) if is_known else "")
