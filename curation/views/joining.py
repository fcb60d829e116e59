from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.forms import AddressForm, SignUpForm, refusals_on
from accounts.links import address_in
from accounts.models import User
from accounts.views.entering import let_in
from curation.actions import joining
from curation.models import Dataset, Role
from curation.queries.joining import find_invitation, find_open_dataset, has_role, open_datasets


@login_not_required
def choose_dataset(request: HttpRequest) -> HttpResponse:
    datasets = list(open_datasets().only("name", "slug"))
    if len(datasets) == 1:
        return redirect("join", datasets[0].slug)
    return render(request, "curation/open_datasets.html", {"datasets": datasets})


@login_not_required
@never_cache
def open_sign_up(request: HttpRequest, name: str) -> HttpResponse:
    dataset = find_open_dataset(name)
    return _join_page(request, dataset, Role.CONTRIBUTOR, joining.join_open_dataset, name)


@login_not_required
@never_cache
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    found = find_invitation(code)
    return _join_page(request, found.dataset, found.role, joining.accept_invitation, code)


def _join_page(
    request: HttpRequest,
    dataset: Dataset,
    role: str,
    join: Callable[[str, User], Dataset],
    key: str,
) -> HttpResponse:
    """Opening it changes nothing, since mail programs open links by themselves."""
    user = request.user if isinstance(request.user, User) else None
    if user and request.method == "POST":
        return _welcome(request, join(key, user))
    proven = address_in(request.GET["token"]) if "token" in request.GET else ""
    by_mail = settings.SENDS_MAIL and not proven
    form = (AddressForm if by_mail else SignUpForm)(request.POST or None, initial={"email": proven})
    form.fields["email"].disabled = bool(proven)
    if form.is_valid():
        with refusals_on(form):
            if by_mail:
                joining.sign_up_by_mail(key, request.path, **form.cleaned_data)
            else:
                new = joining.sign_up(join, key, is_confirmed=bool(proven), **form.cleaned_data)
                let_in(request, new)
                return _welcome(request, dataset)
    context = {
        "name": dataset.name,  # not the dataset, so that the page can show no more of it
        "guidelines": dataset.guidelines,
        "role": role,
        "form": form,
        "by_mail": by_mail,
        "is_member": user and has_role(user, dataset, role),
    }
    return render(request, "curation/join.html", context)


def _welcome(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    messages.success(request, f"Welcome to {dataset.name}.")
    return redirect(dataset)
