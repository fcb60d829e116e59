from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.utils.text import slugify

from accounts.actions import find_or_add_user, void_welcome_links
from accounts.models import User
from curation.access import may_create_datasets
from curation.kinds import Kind
from curation.models import Dataset, Membership, Role
from curation.queries.imports import is_importing
from curation.validation import save_checked


def lock_dataset(dataset: Dataset) -> Dataset:
    """Changes to one dataset take turns, which gives its history a single order."""
    return Dataset.objects.select_for_update(no_key=True).get(pk=dataset.pk)


@transaction.atomic
def create_dataset(
    owner: User | None,
    *,
    name: str,
    slug: str = "",
    kind: str = Kind.PAIRS,
    guidelines: str = "",
    licence: str = "",
    is_draft: bool = False,
) -> Dataset:
    if owner and not may_create_datasets(owner):
        raise PermissionDenied("Only owners can create datasets.")
    slug = slug or slugify(name)[:60]
    if not slug:
        raise ValidationError({"slug": "Give a short name in letters a-z and digits."})
    drafts = Dataset.objects.select_for_update(no_key=True).filter(is_draft=True)
    draft = drafts.filter(slug=slug).first()  # left by a failed import or a dry run
    if draft and is_importing(draft) and (owner or draft.kind != kind):
        raise ValidationError(f"An import is creating a dataset “{slug}”.", code="conflict")
    dataset = draft or Dataset()
    details = {"name": name, "kind": kind, "guidelines": guidelines, "licence": licence}
    try:
        save_checked(dataset, slug=slug, is_draft=is_draft, **details)
    except IntegrityError:
        raise ValidationError(f"There is already a dataset “{slug}”.", code="conflict") from None
    if owner:
        add_member(dataset, owner.email, Role.OWNER)
        dataset.role = Role.OWNER
    return dataset


def describe_dataset(dataset: Dataset, **details: str) -> None:
    save_checked(dataset, **details)


@transaction.atomic
def add_member(dataset: Dataset, email: str, role: str = "") -> Membership:
    """Give this person the role: by default the one they have, or else contributor."""
    lock_dataset(dataset)
    user, _ = find_or_add_user(email)
    membership = dataset.memberships.filter(user=user).first()
    role = role or (membership.role if membership else Role.CONTRIBUTOR)
    if membership and role != Role.OWNER:
        _keep_an_owner(membership)
    if membership is None:
        membership = Membership(dataset=dataset, user=user)
        void_welcome_links(user)  # whoever holds one must not get into this dataset by it
    save_checked(membership, role=role)
    return membership


@transaction.atomic
def remove_member(membership: Membership) -> None:
    """Their work and their earnings stay."""
    lock_dataset(membership.dataset)
    _keep_an_owner(membership)
    membership.delete()


def _keep_an_owner(leaving: Membership) -> None:
    others = leaving.dataset.memberships.filter(role=Role.OWNER).exclude(pk=leaving.pk)
    if leaving.role == Role.OWNER and not others.exists():
        raise ValidationError("A dataset needs an owner. Name another one first.", code="conflict")
