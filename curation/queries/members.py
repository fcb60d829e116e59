from collections.abc import Iterable

from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.http import signed_in
from accounts.links import set_password_path
from accounts.models import User
from curation.models import Dataset, Membership, Role


def owners_of(dataset: Dataset) -> list[User]:
    """Whom to tell. A dataset that a command made has no owner of its own, only the site's."""
    people = User.objects.filter(is_active=True, is_simulated=False)
    owns = Q(memberships__dataset=dataset, memberships__role=Role.OWNER)
    return list(people.filter(owns) or people.filter(is_site_owner=True))


def members_of(dataset: Dataset) -> QuerySet[Membership]:
    return dataset.memberships.select_related("user").order_by("-pk")


def welcome_links(request: HttpRequest, members: Iterable[Membership]) -> dict[int, str]:
    """Where newcomers set a password. Whoever holds one has the account, and its later roles."""
    if settings.SENDS_MAIL or not signed_in(request).is_site_owner:
        return {}
    return {
        member.pk: request.build_absolute_uri(set_password_path(member.user))
        for member in members
        if not member.user.has_usable_password()
    }
