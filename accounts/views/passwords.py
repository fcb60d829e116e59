from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy

from accounts import actions
from accounts.forms import AddressForm, ChangePasswordForm, SetPasswordForm
from accounts.links import password_tokens
from accounts.views.entering import let_in


class PasswordPage(SuccessMessageMixin):  # type: ignore[type-arg]
    template_name: Any = "accounts/password.html"
    success_url: Any = reverse_lazy("home")
    success_message = "Your password is saved."


class ChangePassword(PasswordPage, views.PasswordChangeView):
    form_class = ChangePasswordForm


class SetPassword(PasswordPage, views.PasswordResetConfirmView):
    form_class = SetPasswordForm
    token_generator = password_tokens

    def form_valid(self, form: Any) -> HttpResponse:
        super().form_valid(form)
        return let_in(self.request, form.user)


@login_not_required
def forgot_password(request: HttpRequest) -> HttpResponse:
    form = AddressForm(request.POST or None)
    if form.is_valid():
        actions.request_password_reset(form.cleaned_data["email"])
    context = {"form": form, "sends_mail": settings.SENDS_MAIL}
    return render(request, "accounts/forgot_password.html", context)
