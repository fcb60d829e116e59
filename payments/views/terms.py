from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.forms import refusals_on
from accounts.http import signed_in
from curation.access import dataset_page
from curation.models import Dataset, Role
from payments.actions.adjusting import adjust
from payments.actions.terms import set_terms
from payments.forms import AdjustmentForm, TermsForm
from payments.money import with_currency
from payments.queries.spending import adjustments_in, terms_of


@dataset_page(Role.OWNER)
def pay_settings(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    terms = terms_of(dataset)
    texts = terms.as_texts()
    form = TermsForm(texts | request.POST.dict() if request.POST else None, initial=texts)
    if form.is_valid():
        with refusals_on(form):
            # The Fairness page sends one rate alone.
            given = {name: form.cleaned_data[name] for name in form.fields if name in request.POST}
            set_terms(dataset, signed_in(request), **given)
            messages.success(request, "Saved. Work that is already claimed keeps its price.")
            return redirect("pay", dataset.slug)
    context = {"dataset": dataset, "form": form, "terms": terms}
    return render(request, "payments/settings.html", context)


@dataset_page(Role.OWNER)
def adjustments(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = AdjustmentForm(request.POST or None, initial={"email": request.GET.get("email")})
    if form.is_valid():
        with refusals_on(form):
            made = adjust(dataset, signed_in(request), **form.cleaned_data)
            messages.success(request, f"Recorded: {with_currency(made.earned)} for {made.user}.")
            return redirect("adjustments", dataset.slug)
    page = Paginator(adjustments_in(dataset), 50).get_page(request.GET.get("page"))
    context = {"dataset": dataset, "form": form, "page": page}
    return render(request, "payments/adjustments.html", context)
