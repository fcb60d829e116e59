from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.forms import refusals_on
from accounts.http import signed_in
from curation.access import dataset_page
from curation.actions import datasets, joining, members
from curation.forms import InvitationForm, MemberForm, cleaned
from curation.models import Dataset, Role
from curation.queries.joining import has_role, invitations_to
from curation.queries.members import members_of, welcome_links

PAGE_SIZE = 50


@never_cache
@dataset_page(Role.OWNER)
def people(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            member = members.add_member(dataset, author=signed_in(request), **form.cleaned_data)
            return _done(request, dataset, f"{member.user} is now {member.role}.")
    search = request.GET.get("q", "").strip()
    found = members_of(dataset).filter(user__email__contains=search.lower())
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    links = welcome_links(request, page)
    context = {
        "dataset": dataset,
        "form": form,
        "search": search,
        "page": page,
        "members": [(member, links.get(member.pk)) for member in page],
        "roles": Role.choices,
        "invitation_form": InvitationForm(auto_id="invitation_%s"),
        "invitations": invitations_to(dataset),
        "join_link": settings.SITE_URL + reverse("join", args=[dataset.slug]),
    }
    return render(request, "curation/people.html", context)


@require_POST
@dataset_page(Role.OWNER)
def change_role(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    member = get_object_or_404(members_of(dataset), pk=id)
    revoked = members.change_role(member, request.POST.get("role", ""), signed_in(request))
    return _done(request, dataset, f"{member.user} is now {member.role}.", revoked)


@require_POST
@dataset_page(Role.OWNER)
def remove_member(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    member = get_object_or_404(members_of(dataset), pk=id)
    news = f"{member.user} is no longer a member. Their earnings stay."
    return _done(request, dataset, news, members.remove_member(member, signed_in(request)))


@require_POST
@dataset_page(Role.OWNER)
def invite(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    joining.invite(dataset, signed_in(request), **cleaned(InvitationForm(request.POST)))
    return _done(request, dataset, "The new link is first in the list. Copy it, and pass it on.")


@require_POST
@dataset_page(Role.OWNER)
def revoke_invitation(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    joining.revoke_invitation(get_object_or_404(dataset.invitations, pk=id), signed_in(request))
    return _done(request, dataset, "The link no longer works. Those who joined by it stay.")


@require_POST
@dataset_page(Role.OWNER)
def set_sign_up(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    datasets.describe_dataset(dataset, signed_in(request), is_open="open" in request.POST)
    return _done(request, dataset, f"Sign-up is {'open' if dataset.is_open else 'closed'}.")


def _done(request: HttpRequest, dataset: Dataset, news: str, revoked: int = 0) -> HttpResponse:
    if revoked:
        news += " The invitation links that they knew no longer work."
    messages.success(request, news)
    if not has_role(signed_in(request), dataset, Role.OWNER):  # they have stepped down
        return redirect("home")
    return redirect("people", dataset.slug)
