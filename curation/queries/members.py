from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.queries import set_password_path
from curation.models import Dataset, Membership


def members_of(dataset: Dataset) -> QuerySet[Membership]:
    members = dataset.memberships.select_related("user").prefetch_related("user__memberships")
    return members.order_by("user__email")


def welcome_link(request: HttpRequest, membership: Membership) -> str | None:
    """Where a newcomer sets a password. None once the account is anyone's, or used elsewhere."""
    user = membership.user
    if user.has_usable_password() or len(user.memberships.all()) > 1:
        return None
    return request.build_absolute_uri(set_password_path(user))
