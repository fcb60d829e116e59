"""The two ways in which people add themselves: an invitation, and open sign-up."""

from collections.abc import Callable
from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone

from accounts.actions import draft_account, register, request_sign_up_link
from accounts.models import User
from accounts.throttle import count_attempt
from curation.actions.datasets import lock_dataset
from curation.actions.recording import record, record_role
from curation.models import Dataset, Entry, Invitation, Membership, Role
from curation.queries.joining import find_invitation, find_open_dataset, has_role
from curation.validation import save_checked

USUAL_DAYS, MOST_DAYS = 7, 365
MOST_SIGN_UPS = 200  # an hour, by one invitation or by one dataset's open sign-up


@transaction.atomic
def invite(
    dataset: Dataset,
    author: User | None = None,
    *,
    role: str = Role.CONTRIBUTOR,
    days: int = USUAL_DAYS,
    is_single_use: bool = False,
) -> Invitation:
    if not 1 <= days <= MOST_DAYS:
        raise ValidationError(f"An invitation lasts from 1 to {MOST_DAYS} days.")
    invitation = Invitation(dataset=dataset, expires_at=timezone.now() + timedelta(days=days))
    save_checked(invitation, role=role, is_single_use=is_single_use)
    record(dataset, author, Entry.Topic.ROLE, f"Invitation {invitation.pk} made, as {role}")
    return invitation


@transaction.atomic
def revoke_invitation(invitation: Invitation, author: User | None = None) -> None:
    """Those who have joined by it stay."""
    save_checked(invitation, expires_at=timezone.now())
    record(invitation.dataset, author, Entry.Topic.ROLE, f"Invitation {invitation.pk} revoked")


@transaction.atomic
def accept_invitation(code: str, user: User) -> Dataset:
    """It never lowers a role, and is not used up by someone to whom it gives nothing."""
    dataset = lock_dataset(find_invitation(code).dataset)
    invitation = find_invitation(code)  # someone may have used it while we waited
    member = dataset.memberships.filter(user=user).first() or Membership(dataset=dataset, user=user)
    if has_role(user, dataset, invitation.role) and not member.is_self_joined:
        return dataset
    if dataset.removals.filter(user=user, removed_at__gte=invitation.created_at).exists():
        raise PermissionDenied("An owner took away your role here. You need a new invitation.")
    save_checked(member, role=invitation.role, is_self_joined=False, invitation=invitation)
    save_checked(invitation, uses=invitation.uses + 1)
    record_role(member, user, f"Became {member.role} by invitation {invitation.pk}")
    return dataset


@transaction.atomic
def join_open_dataset(slug: str, user: User) -> Dataset:
    dataset = lock_dataset(find_open_dataset(slug))
    if has_role(user, dataset, Role.CONTRIBUTOR):
        return dataset
    if dataset.removals.filter(user=user).exists():
        raise PermissionDenied("An owner removed you from this dataset. You need an invitation.")
    member = dataset.memberships.create(user=user, is_self_joined=True)
    record_role(member, user, "Became contributor by open sign-up")
    return dataset


def sign_up_by_mail(key: str, page: str, email: str) -> None:
    """The first step on a site with mail. Its link leads back to the page, for `sign_up`."""
    _count_sign_up(key)
    request_sign_up_link(email, page)


def sign_up(
    join: Callable[[str, User], Dataset],
    key: str,
    *,
    email: str,
    password: str,
    is_confirmed: bool = False,
) -> User:
    """Make an account, and `join` with it. If that is refused, there is no account."""
    if not is_confirmed:
        _count_sign_up(key)
    user = draft_account(email, password, is_confirmed=is_confirmed)
    with transaction.atomic():
        register(user)
        join(key, user)
    return user


def _count_sign_up(key: str) -> None:
    refusal = "Too many people have tried to sign up here."
    count_attempt(f"sign-up {key}", most_an_hour=MOST_SIGN_UPS, refusal=refusal)
