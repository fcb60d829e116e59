from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from accounts.actions import find_or_add_user
from accounts.letters import send_welcome
from accounts.models import User
from curation.actions.datasets import lock_dataset
from curation.actions.recording import record_role
from curation.models import Dataset, Membership, Role
from curation.queries.joining import invitations_to
from curation.validation import save_checked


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
