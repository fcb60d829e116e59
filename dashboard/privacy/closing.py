from django.core.exceptions import ValidationError

from accounts import two_factor
from accounts.actions import require_password, still_theirs
from accounts.erasing import erase
from accounts.models import User
from curation.actions.members import remove_member
from payments.actions.leaving import close_books


def close_account(user: User, *, password: str, code: str = "", give_up: str = "") -> None:
    """Their examples and the books stay, under their pseudonym."""
    require_password(user, password)
    if two_factor.is_on(user):
        two_factor.require_code(user, code)
    with still_theirs(user):
        close_books(user, give_up)  # first, since terms are locked before datasets
        for membership in user.memberships.select_related("dataset").order_by("dataset_id"):
            try:
                remove_member(membership, user)
            except ValidationError:
                only = f"You are the only owner of {membership.dataset}. Name another one first."
                raise ValidationError(only, code="conflict") from None
        erase(user)
