from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from curation.access import dataset_page
from curation.forms import refusals_on
from curation.models import Dataset, Role
from payments.actions import set_terms
from payments.money import format_amount
from payments.queries import balances_in, spent_by, terms_of

PEOPLE_LISTED = 500


class TermsForm(forms.Form):
    rate = forms.CharField(
        label="For an accepted answer", help_text="Proposals and relabels earn the same."
    )
    review_rate = forms.CharField(label="For a review", help_text="Paid whatever it decides.")
    budget = forms.CharField(
        required=False, help_text="The most that this dataset may ever spend. Empty is no limit."
    )


@dataset_page(Role.OWNER)
def pay_settings(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    terms = terms_of(dataset)
    amounts = {name: getattr(terms, name) for name in TermsForm.base_fields}
    initial = {name: format_amount(value) for name, value in amounts.items() if value is not None}
    form = TermsForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            set_terms(dataset, **form.cleaned_data)
            messages.success(request, "Saved. Work that is already claimed keeps its price.")
            return redirect("pay", dataset.slug)
    spent = spent_by(dataset)
    context = {
        "dataset": dataset,
        "form": form,
        "spent": spent,
        "reserved": terms.committed - spent,
        "left": None if terms.budget is None else terms.budget - terms.committed,
        "balances": balances_in(dataset)[:PEOPLE_LISTED],
    }
    return render(request, "payments/settings.html", context)
