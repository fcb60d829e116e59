from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from accounts.http import signed_in
from curation.access import dataset_page
from curation.forms import cleaned
from curation.models import Dataset, Role
from dashboard.pay.spending import paid_datasets_of, spending_of
from payments.files.accounting import accounting_file
from payments.forms import AccountingForm
from payments.queries.spending import by_month, by_person, totals_in


@dataset_page(Role.OWNER)
def spending(request: HttpRequest, dataset: Dataset) -> HttpResponseBase:
    if "rows" in request.GET:
        return accounting_file([dataset], **cleaned(AccountingForm(request.GET)))
    context = {"dataset": dataset, "spending": spending_of(dataset)}
    return render(request, "dashboard/spending.html", context | _breakdown(request, [dataset]))


def all_spending(request: HttpRequest) -> HttpResponseBase:
    datasets = paid_datasets_of(signed_in(request))
    if "rows" in request.GET:
        return accounting_file(datasets, **cleaned(AccountingForm(request.GET)))
    each = sorted(map(spending_of, datasets), key=lambda spending: -spending.earned)
    context = {"datasets": each, "totals": totals_in(datasets)}
    return render(request, "dashboard/all_spending.html", context | _breakdown(request, datasets))


def _breakdown(request: HttpRequest, datasets: Sequence[Dataset]) -> dict[str, Any]:
    people = by_person(datasets)
    page = Paginator(people, 25).get_page(request.GET.get("page"))
    return {"months": by_month(datasets), "page": page, "top": people.first()}
