from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.http import signed_in
from payments.queries import earnings_of, transfers_to

ROWS = 25


def earnings(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context = {
        "earnings": earnings_of(user),
        "transfers": Paginator(transfers_to(user), ROWS).get_page(request.GET.get("ledger")),
    }
    return render(request, "labeling/earnings.html", context)
