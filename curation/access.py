"""Every page and API route gets its dataset here, so none can forget the permission."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet, Value
from django.http import Http404, HttpRequest, HttpResponseBase

from accounts.http import signed_in
from accounts.models import User
from curation.models import Dataset, Role
from fastorm.reads import prepared

View = Callable[..., HttpResponseBase]


def datasets_of(user: User) -> QuerySet[Dataset]:
    """The datasets that this person can see, each with their `role` in it."""
    return _datasets(None if user.is_site_owner else user).order_by("name", "id")


def _datasets(member: Any) -> QuerySet[Dataset]:
    datasets = Dataset.objects.filter(is_draft=False)
    if member is None:
        role: Value | F = Value(Role.OWNER.value)
    else:
        datasets, role = datasets.filter(memberships__user=member), F("memberships__role")
    return datasets.annotate(role=role)  # type: ignore[no-redef]


@prepared
def _named(slug: Any, member: Any = None) -> QuerySet[Dataset]:
    return _datasets(member).filter(slug=slug)


def open_dataset(user: User, slug: str, role: Role) -> Dataset:
    dataset = _named.first(slug) if user.is_site_owner else _named.first(slug, user)
    if dataset is None:  # a stranger is not told that it exists
        raise Http404("There is no such dataset, or you are not a member of it.")
    if not dataset.allows(role):
        raise PermissionDenied(f"This needs the {role} role in {dataset.name}.")
    return dataset


def dataset_page(role: Role) -> Callable[[View], View]:
    """For a view whose address names a dataset. It gets the dataset in place of the slug."""

    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: HttpRequest, slug: str, **parts: Any) -> HttpResponseBase:
            return view(request, open_dataset(signed_in(request), slug, role), **parts)

        return page

    return decorate


def may_create_datasets(user: User) -> bool:
    return user.is_site_owner or user.memberships.filter(role=Role.OWNER).exists()
