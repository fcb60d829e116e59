from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare, get_random_string
from django.utils.module_loading import import_string
from knox.models import AuthToken

from accounts import letters
from accounts.links import confirmation_tokens
from accounts.models import CLOSED_DOMAIN, READABLE, User
from accounts.queries import setup_code, site_lacks_owner
from accounts.throttle import count_attempt

LONGEST_EMAIL = 254
MOST_GUESSES = 10  # an hour, at the password of an account that is signed in
MOST_LINKS = 3  # an hour, to one address


def find_or_add_user(email: str) -> tuple[User, bool]:
    """The account with this address, and whether it is new. A new one has no password yet."""
    defaults = {"password": make_password(None)}
    return User.objects.get_or_create(email=_address(email), defaults=defaults)


def request_sign_up_link(email: str, page: str) -> None:
    """A mail goes out either way, so the caller cannot tell whether the address has an account."""
    email = _address(email)
    _count_link("sign-up", email)
    letters.send_sign_up_link(email, page, has_account=User.objects.filter(email=email).exists())


def draft_account(email: str, password: str, *, is_confirmed: bool) -> User:
    """For `register`. Hashing is slow, so it is done before anything is locked."""
    validate_password(password)
    return User(email=_address(email), password=make_password(password), is_confirmed=is_confirmed)


def register(draft: User) -> None:
    """Never an account that exists, even one without a password: it may have a role waiting."""
    try:
        with transaction.atomic():
            draft.save(force_insert=True)
    except IntegrityError:
        taken = "This address already has an account. Sign in, or reset its password."
        raise ValidationError(taken, code="conflict") from None


def request_confirmation(user: User) -> None:
    if user.is_confirmed:
        raise ValidationError("Your address is already confirmed.", code="conflict")
    _count_link("confirmation", user.email)
    letters.send_confirmation_link(user)


def confirm_address(user: User, token: str) -> None:
    """It takes being signed in too, or one careless click would vouch for a stranger's password."""
    if not confirmation_tokens.check_token(user, token):
        raise ValidationError("This link has expired, or is for another account.")
    user.is_confirmed = True
    user.save(update_fields=["is_confirmed"])


@transaction.atomic  # one commit either way, or the time that it takes would tell
def request_password_reset(email: str) -> None:
    """The caller cannot tell whether the address has an account."""
    email = _address(email)
    _count_link("password", email)
    if user := User.objects.filter(email=email, is_active=True, is_simulated=False).first():
        letters.send_password_link(user)


@transaction.atomic
def hand_over(user: User, password: str) -> None:
    """To the address's rightful holder. Whoever had the account loses every sign-in and token."""
    if not _locked(user).is_confirmed:
        import_string(settings.VOID_PAYOUT_DETAILS)(user)
    user.set_password(password)
    user.is_confirmed = True
    user.save(update_fields=["password", "is_confirmed"])
    AuthToken.objects.filter(user=user).delete()


@contextmanager
def still_theirs(user: User) -> Iterator[None]:
    """Or a request that began before `hand_over` could leave its token or payout details behind."""
    with transaction.atomic():
        if _locked(user).password != user.password:
            raise PermissionDenied("The password has just been changed. Sign in again.")
        yield


def require_password(user: User, password: str) -> None:
    """Before a grave step. Whoever has stolen a session or a token gets only a few guesses."""
    refusal = f"A wrong password has been given {MOST_GUESSES} times."
    guess = count_attempt(f"guess {user.pk}", most_an_hour=MOST_GUESSES, refusal=refusal)
    if not user.check_password(password):
        raise ValidationError("That is not your password.")
    guess.delete()


def readable_secret(groups: int) -> str:
    return "-".join(get_random_string(4, READABLE) for _ in range(groups))


def set_random_password(user: User) -> str:
    password = readable_secret(4)
    hand_over(user, password)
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
    user.save()
    hand_over(user, password)
    return user


def issue_token(user: User) -> tuple[AuthToken, str]:
    """The stored token, and its secret, of which only a hash is kept."""
    token, secret = AuthToken.objects.create(user)
    return token, secret


def revoke_token(user: User, key: str) -> None:
    get_object_or_404(AuthToken, user=user, token_key=key).delete()


def _locked(user: User) -> User:
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)


def _address(email: str) -> str:
    email = email.strip().lower()
    if len(email) > LONGEST_EMAIL:
        raise ValidationError(f"An e-mail address has at most {LONGEST_EMAIL} characters.")
    validate_email(email)
    if email.endswith(f"@{CLOSED_DOMAIN}"):
        raise ValidationError("That address stands for a closed account.")
    return email


def _count_link(purpose: str, email: str) -> None:
    refusal = f"A link for this address has been asked for {MOST_LINKS} times."
    count_attempt(f"{purpose} {email}", most_an_hour=MOST_LINKS, refusal=refusal)
