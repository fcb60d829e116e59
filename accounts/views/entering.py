import time
from typing import Any

from django.conf import settings
from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts import actions, openid, two_factor
from accounts.forms import CodeForm, SetupForm, SignInForm, refusals_on
from accounts.models import User
from accounts.queries import site_lacks_owner

BACKEND = "django.contrib.auth.backends.ModelBackend"
SECONDS_FOR_CODE = 600


def let_in(request: HttpRequest, user: User, then: str = "home") -> HttpResponse:
    """Every way into an account ends here, so that none skips the second factor."""
    if not two_factor.is_on(user):
        login(request, user, BACKEND)
        return redirect(then)
    request.session.cycle_key()
    deadline = time.time() + SECONDS_FOR_CODE
    request.session["awaits_code"] = [user.pk, user.get_session_auth_hash(), deadline, then]
    return redirect("second-factor")


class SignIn(views.LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True

    def get(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        if not User.objects.exists():
            return redirect("setup")
        return super().get(request, *arguments, **options)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(provider=settings.OPENID.get("name"), **context)

    def form_valid(self, form: Any) -> HttpResponse:
        return let_in(self.request, form.get_user(), self.get_success_url())


@login_not_required
@never_cache
def second_factor(request: HttpRequest) -> HttpResponse:
    user_id, password_mark, deadline, then = request.session.get("awaits_code", [0, "", 0, ""])
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if not user or user.get_session_auth_hash() != password_mark or time.time() > deadline:
        return redirect("sign-in")
    form = CodeForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            two_factor.require_code(user, form.cleaned_data["code"])
            del request.session["awaits_code"]
            login(request, user, BACKEND)
            return redirect(then)
    return render(request, "accounts/second_factor.html", {"form": form})


@login_not_required
@never_cache
def to_provider(request: HttpRequest) -> HttpResponse:
    """A link, not a form: the content security policy lets no form lead to another site."""
    with openid.provider() as provider:
        request.session["after_provider"] = SignIn(request=request).get_success_url()
        way_back = request.build_absolute_uri(reverse("from-provider"))
        response: HttpResponse = provider.authorize_redirect(request, way_back)
    return response


@login_not_required
@never_cache
def from_provider(request: HttpRequest) -> HttpResponse:
    with openid.provider() as provider:
        token = provider.authorize_access_token(request)
        if "id_token" not in token:
            raise ValidationError("The provider did not say who you are.")
        claims = token["userinfo"]
        if "email" not in claims:  # the standard lets a provider keep it out of the ID token
            claims = {**provider.userinfo(token=token), "iss": claims["iss"], "sub": claims["sub"]}
    user = openid.account_for(claims)
    return let_in(request, user, request.session.pop("after_provider", "home"))


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if not site_lacks_owner():
        return redirect("home")
    form = SetupForm(request.POST or None, initial={"code": request.GET.get("code")})
    if form.is_valid():
        with refusals_on(form):
            return let_in(request, actions.claim_site(**form.cleaned_data))
    return render(request, "accounts/setup.html", {"form": form})
