from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from accounts import actions, two_factor
from accounts.http import signed_in


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, secret = signed_in(request), None
    if request.method == "POST":
        with actions.still_theirs(user):
            _, secret = actions.issue_token(user)
    tokens = AuthToken.objects.filter(user=user).order_by("-created")
    context = {"tokens": tokens, "secret": secret, "has_two_factor": two_factor.is_on(user)}
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, key: str) -> HttpResponse:
    actions.revoke_token(signed_in(request), key)
    messages.success(request, "The token no longer works.")
    return redirect("account")


@require_POST
def request_confirmation(request: HttpRequest) -> HttpResponse:
    actions.request_confirmation(signed_in(request))
    by_hand = "This site sends no mail. Ask whoever runs it for the link that now waits for you."
    messages.success(request, "A link is on its way to you." if settings.SENDS_MAIL else by_hand)
    return redirect("account")


def confirm_address(request: HttpRequest, token: str) -> HttpResponse:
    actions.confirm_address(signed_in(request), token)
    messages.success(request, "Your address is confirmed.")
    return redirect("home")
