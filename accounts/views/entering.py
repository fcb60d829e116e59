from typing import Any

from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import actions
from accounts.forms import SetupForm, SignInForm
from accounts.models import User
from accounts.queries import site_lacks_owner


class SignIn(views.LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True

    def get(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        if not User.objects.exists():
            return redirect("setup")
        return super().get(request, *arguments, **options)


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if not site_lacks_owner():
        return redirect("home")
    form = SetupForm(request.POST or None, initial={"code": request.GET.get("code")})
    if form.is_valid():
        try:
            login(request, actions.claim_site(**form.cleaned_data))
            return redirect("home")
        except ValidationError as refusal:
            form.add_error(None, refusal)
    return render(request, "accounts/setup.html", {"form": form})
