from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache

from accounts.forms import refusals_on
from accounts.http import signed_in
from curation.access import dataset_page
from curation.forms import cleaned
from curation.models import Dataset, Role
from payments.actions.payouts import freeze, mark, mark_rest
from payments.files.payouts import payout_file, paypal_parts
from payments.files.results import read_results
from payments.forms import FreezeForm, PayoutFileForm, PreviewForm
from payments.models import Payout
from payments.queries.payouts import lines_in, payouts_of, preview, redirected_in

LINES_A_PAGE = 100


@dataset_page(Role.OWNER)
def payouts(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST":
        payout = freeze(dataset, signed_in(request), **cleaned(FreezeForm(request.POST)))
        return redirect("payout", dataset.slug, payout.pk)
    form = PreviewForm(request.GET)
    page = Paginator(payouts_of(dataset), 12).get_page(request.GET.get("page"))
    context = {"dataset": dataset, "form": form, "page": page}
    if form.is_valid():
        with refusals_on(form):
            context["preview"] = preview(dataset, **form.cleaned_data)
    return render(request, "payments/payouts.html", context)


@never_cache
@dataset_page(Role.OWNER)
def payout(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    found = get_object_or_404(payouts_of(dataset), pk=id)
    if request.method == "POST":
        changed = _mark_lines(request, found)
        messages.success(request, f"Marked {changed:,} line{pluralize(changed)}.")
        return redirect(request.get_full_path())
    context = {
        "dataset": dataset,
        "payout": found,
        "redirected": redirected_in(found),
        "parts": paypal_parts(found),
        "page": Paginator(lines_in(found), LINES_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "payments/payout.html", context)


@dataset_page(Role.OWNER)
def file(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponseBase:
    found = get_object_or_404(Payout, dataset=dataset, pk=id)
    return payout_file(found, **cleaned(PayoutFileForm(request.GET)))


def _mark_lines(request: HttpRequest, payout: Payout) -> int:
    owner, state = signed_in(request), request.POST.get("state", "")
    if request.FILES:
        return mark(payout, owner, _uploaded(request, payout))
    if "all" in request.POST:
        return mark_rest(payout, owner, state)
    if not (ticked := request.POST.getlist("id")):
        raise ValidationError("Tick the lines to mark, or choose a result file.")
    return mark(payout, owner, dict.fromkeys(ticked, state), request.POST.get("reason", ""))


def _uploaded(request: HttpRequest, payout: Payout) -> dict[str, str]:
    upload = next(iter(request.FILES.values()))
    results = read_results(payout, upload, upload.name)  # type: ignore[arg-type,union-attr]
    if results.waiting:
        messages.info(request, f"The file has no result yet for {results.waiting:,} of its rows.")
    if rows := results.passed_over:
        listed = ", ".join(map(str, rows[:10])) + ("…" if rows[10:] else "")
        messages.info(request, f"These rows of the file fit no line of this payout: {listed}.")
    return results.states
