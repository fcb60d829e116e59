from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
lazy import segno

from accounts import two_factor
from accounts.forms import TurnOffForm, TurnOnForm, refusals_on
from accounts.http import signed_in
from accounts.models import User

PAGE = "accounts/two_factor.html"


@never_cache
def manage(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    return _turn_off(request, user) if two_factor.is_on(user) else _turn_on(request, user)


def _turn_on(request: HttpRequest, user: User) -> HttpResponse:
    secret = request.POST.get("secret") or two_factor.new_secret()
    picture = segno.make(two_factor.draft_device(user, secret).config_url)
    form = TurnOnForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            codes = two_factor.turn_on(user, secret=secret, **form.cleaned_data)
            update_session_auth_hash(request, user)
            return render(request, PAGE, {"codes": codes})
    image = picture.svg_data_uri(scale=4, light="#fff")
    return render(request, PAGE, {"form": form, "secret": secret, "image": image})


def _turn_off(request: HttpRequest, user: User) -> HttpResponse:
    form = TurnOffForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            two_factor.turn_off(user, **form.cleaned_data)
            messages.success(request, "Two-factor sign-in is off.")
            return redirect("account")
    return render(request, PAGE, {"form": form, "left": two_factor.recovery_codes_left(user)})
