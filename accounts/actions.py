from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare, get_random_string
from knox.models import AuthToken

from accounts.models import User
from accounts.queries import setup_code, site_lacks_owner

LONGEST_EMAIL = 254


def find_or_add_user(email: str) -> tuple[User, bool]:
    """The account with this address, and whether it is new. A new one has no password yet."""
    email = email.strip().lower()
    if len(email) > LONGEST_EMAIL:
        raise ValidationError(f"An e-mail address has at most {LONGEST_EMAIL} characters.")
    validate_email(email)
    return User.objects.get_or_create(email=email, defaults={"password": make_password(None)})


def void_welcome_links(user: User) -> None:
    if not user.has_usable_password():
        user.set_unusable_password()  # a new random value, on which the links depend
        user.save(update_fields=["password"])


def set_random_password(user: User) -> str:
    password = "-".join(get_random_string(4, "abcdefghjkmnpqrstuvwxyz23456789") for _ in range(4))
    user.set_password(password)
    user.save(update_fields=["password"])
    return password


@transaction.atomic
def claim_site(*, code: str, email: str, password: str) -> User:
    if not site_lacks_owner():
        raise ValidationError("This site already has an owner.", code="conflict")
    if not constant_time_compare(code, setup_code()):
        raise ValidationError("That is not the setup code. Use the link that `start` printed.")
    user, _ = find_or_add_user(email)
    user.is_site_owner = True
    user.is_simulated = False
    user.set_password(password)
    user.save()
    return user


def issue_token(user: User) -> tuple[AuthToken, str]:
    """The stored token, and its secret, of which only a hash is kept."""
    token, secret = AuthToken.objects.create(user)
    return token, secret


def revoke_token(user: User, key: str) -> None:
    get_object_or_404(AuthToken, user=user, token_key=key).delete()
