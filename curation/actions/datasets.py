from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import slugify

from accounts.actions import find_or_add_user, void_welcome_links
from accounts.letters import send_welcome
from accounts.models import User
from curation.access import may_create_datasets
from curation.actions.recording import record, record_role
from curation.kinds import Kind
from curation.models import Dataset, Entry, Membership, Role
from curation.queries.imports import is_importing
from curation.queries.joining import invitations_to
from curation.validation import save_checked
from fastorm.reads import prepared


def lock_dataset(dataset: Dataset) -> Dataset:
    """Changes to one dataset take turns, which gives its history a single order."""
    [locked] = _locked(dataset.pk)
    return locked


@prepared
def _locked(dataset_id: int) -> QuerySet[Dataset]:
    return Dataset.objects.select_for_update(no_key=True).filter(pk=dataset_id)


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
        member, _ = dataset.memberships.update_or_create(user=owner, defaults={"role": Role.OWNER})
        record_role(member, owner, "Made the dataset, and became owner")
        dataset.role = Role.OWNER
    return dataset


@transaction.atomic
def describe_dataset(
    dataset: Dataset, author: User | None = None, /, **details: str | bool
) -> None:
    was_open = dataset.is_open
    save_checked(dataset, **details)
    if dataset.is_open != was_open:
        record(dataset, author, Entry.Topic.ROLE, f"Sign-up {'closed' if was_open else 'opened'}")


@transaction.atomic
def add_member(
    dataset: Dataset, email: str, role: str = "", author: User | None = None
) -> Membership:
    """Give this address's holder the role: by default the one they have, or else contributor."""
    lock_dataset(dataset)
    user, _ = find_or_add_user(email)
    if not user.is_confirmed:
        raise ValidationError(
            f"Someone signed up as {user.email} and has not confirmed that it is their address. "
            "Send the person you mean an invitation link, or ask them to confirm it under Account. "
            "If you know the account, you can change its role in the list of members.",
            code="conflict",
        )
    if membership := dataset.memberships.filter(user=user).first():
        change_role(membership, role or membership.role, author)
        return membership
    membership = Membership(dataset=dataset, user=user)
    save_checked(membership, role=role or Role.CONTRIBUTOR)
    record_role(membership, author, f"Added as {membership.role}")
    void_welcome_links(user)  # whoever holds one must not get into this dataset by it
    if settings.SENDS_MAIL and not user.is_simulated:
        send_welcome(user, f"You are now {membership.role} of “{dataset.name}” on Teachset")
    return membership


@transaction.atomic
def change_role(membership: Membership, role: str, author: User | None = None) -> int:
    """Returns how many invitations that revokes."""
    lock_dataset(membership.dataset)
    membership.refresh_from_db(fields=["role", "invitation"])
    is_lower = role in Role.values[: Role.values.index(membership.role)]
    revoked = _take_role(membership) if is_lower else 0
    before = membership.role
    save_checked(membership, role=role, is_self_joined=False)
    if role != before:
        record_role(membership, author, f"Role changed from {before} to {role}")
    return revoked


@transaction.atomic
def remove_member(membership: Membership, author: User | None = None) -> int:
    """Their work and their earnings stay. Returns how many invitations that revokes."""
    lock_dataset(membership.dataset)
    revoked = _take_role(membership)
    record_role(membership, author, f"Removed as {membership.role}")
    membership.delete()
    return revoked


def _take_role(leaving: Membership) -> int:
    """Revokes the links that they know, which would let them back in under another address."""
    dataset, now = leaving.dataset, timezone.now()
    known = invitations_to(dataset)  # an owner has seen them all
    if leaving.role != Role.OWNER:
        known = known.filter(pk=leaving.invitation_id or 0)
    elif not dataset.memberships.filter(role=Role.OWNER).exclude(pk=leaving.pk).exists():
        raise ValidationError("A dataset needs an owner. Name another one first.", code="conflict")
    dataset.removals.update_or_create(user=leaving.user, defaults={"removed_at": now})
    return known.update(expires_at=now)
