from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from accounts.forms import refusals_on
from accounts.http import signed_in
from curation.access import dataset_page
from curation.models import Dataset, Role
from dashboard.pay.paces import FEWEST_TASKS, paces_in
from dashboard.pay.top_ups import SLOWEST, top_up, workers_in
from payments.actions.terms import set_terms
from payments.forms import TargetForm
from payments.money import with_currency
from payments.queries.spending import terms_of

PEOPLE_A_PAGE = 200


@dataset_page(Role.OWNER)
def fairness(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    terms = terms_of(dataset)
    form = TargetForm(request.POST or None, initial=terms.as_texts())
    if form.is_valid():
        with refusals_on(form):
            set_terms(dataset, signed_in(request), **form.cleaned_data)
            return redirect("fairness", dataset.slug)
    paces = paces_in(dataset, terms)
    workers = workers_in(dataset, terms, paces)
    page = Paginator(workers, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "dataset": dataset,
        "terms": terms,
        "form": form,
        "paces": paces,
        "page": page,
        "is_anyone_short": any(worker.shortfall for worker in page),
        "fewest": FEWEST_TASKS,
        "slowest": SLOWEST,
    }
    return render(request, "dashboard/fairness.html", context)


@dataset_page(Role.OWNER)
@require_POST
def give_top_ups(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    ticked = (each.partition(" ") for each in request.POST.getlist("id"))
    given = top_up(dataset, signed_in(request), {email: amount for amount, _, email in ticked})
    total, count = with_currency(sum(transfer.amount for transfer in given)), len(given)
    messages.success(request, f"Gave {total} to {count:,} {pluralize(count, 'person,people')}.")
    return redirect("fairness", dataset.slug)
