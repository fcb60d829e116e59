from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts import two_factor
from accounts.forms import CodeForm, password_field, refusals_on
from accounts.http import signed_in
from dashboard.privacy.closing import close_account
from dashboard.privacy.download import download_for
from payments.money import format_amount, with_currency
from payments.queries.earnings import earnings_of


def download(request: HttpRequest) -> StreamingHttpResponse:
    return download_for(signed_in(request))


@never_cache
def close(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    money, form = earnings_of(user), forms.Form(request.POST or None)
    if money.balance:
        form.fields["give_up"] = forms.CharField(
            label=f"To give up {with_currency(money.balance)}, type {format_amount(money.balance)}"
        )
    form.fields["password"] = password_field()
    if two_factor.is_on(user):
        form.fields |= CodeForm().fields
    if form.is_valid():
        with refusals_on(form):
            close_account(user, **form.cleaned_data)
            logout(request)
            messages.success(request, "Your account is closed.")
            return redirect("sign-in")
    return render(request, "dashboard/close_account.html", {"form": form, "money": money})
