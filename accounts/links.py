"""Links that make an account, or act on one until its password changes."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from accounts.models import User

WEEK, DAY, HOUR = timedelta(days=7), timedelta(days=1), timedelta(hours=1)


class LinkTokens:
    """Has the two methods that Django's password reset view asks of a token generator."""

    def __init__(self, purpose: str, life_with_a_password: timedelta) -> None:
        self._purpose, self._life = purpose, life_with_a_password

    def make_token(self, user: User) -> str:
        return self._signer(user).sign("1")

    def check_token(self, user: User | None, token: str | None) -> bool:
        if not (user and user.is_active and token):
            return False
        try:
            self._signer(user).unsign(token, self._life if user.has_usable_password() else WEEK)
        except BadSignature:
            return False
        return True

    def _signer(self, user: User) -> TimestampSigner:
        return TimestampSigner(sep=".", salt=f"{self._purpose}:{user.pk}:{user.password}")


password_tokens = LinkTokens("password", HOUR)
confirmation_tokens = LinkTokens("confirmation", WEEK)


def set_password_path(user: User) -> str:
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[user_id, password_tokens.make_token(user)])


def confirmation_path(user: User) -> str:
    return reverse("confirm-address", args=[confirmation_tokens.make_token(user)])


def sign_up_token(email: str) -> str:
    return TimestampSigner(sep=".", salt="sign-up").sign_object(email)


def address_in(token: str) -> str:
    try:
        return str(TimestampSigner(sep=".", salt="sign-up").unsign_object(token, max_age=DAY))
    except BadSignature:
        raise ValidationError("This link has expired. Sign up again for a new one.") from None
