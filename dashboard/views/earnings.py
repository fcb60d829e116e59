from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from accounts.http import signed_in
from curation.forms import cleaned
from dashboard.pay.hourly import hours_of, paid_datasets_with
from dashboard.pay.statement import entries, statement_file
from payments.forms import SheetForm, StatementForm
from payments.queries.earnings import earnings_of, lines_of, transfers_to
from payments.queries.payouts import details_of

ROWS = 25
PAYOUTS_SHOWN = 12


@never_cache
def earnings(request: HttpRequest) -> HttpResponseBase:
    user = signed_in(request)
    if "format" in request.GET:
        return statement_file(user, **cleaned(SheetForm(request.GET)))
    datasets, transfers = paid_datasets_with(user), transfers_to(user)
    if before := cleaned(StatementForm(request.GET))["before"]:
        transfers = transfers.filter(pk__lt=before)
    found = list(transfers[: ROWS + 1])
    hours = [(dataset, hours_of(user, dataset)) for dataset in datasets]
    context = {
        "shows_money": bool(datasets or found),
        "earnings": earnings_of(user),
        "details": details_of(user),
        "hours": [(dataset, each) for dataset, each in hours if each.time],
        "lines": lines_of(user)[:PAYOUTS_SHOWN],
        "entries": list(entries(user, found[:ROWS])),
        "older": found[ROWS - 1].pk if found[ROWS:] else None,
        "before": before,
    }
    return render(request, "dashboard/earnings.html", context)
