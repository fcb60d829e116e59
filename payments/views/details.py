from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.forms import refusals_on
from accounts.http import signed_in
from payments.actions.details import set_details
from payments.forms import DetailsForm
from payments.queries.payouts import details_log


@never_cache
def payout_details(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    log = details_log(user)
    current = dict(log.filter(is_current=True).values("method", "address").first() or {})
    form = DetailsForm(request.POST or None, initial=current)
    if form.is_valid():
        with refusals_on(form):
            set_details(user, **form.cleaned_data)
            messages.success(request, "Saved. A payout that is already frozen keeps its address.")
            return redirect("payout-details")
    return render(request, "payments/details.html", {"form": form, "log": log[:50]})
