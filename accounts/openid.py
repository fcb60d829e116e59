"""Sign-in through an OpenID Connect provider. Authlib speaks the protocol."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404
lazy from authlib.common.errors import AuthlibBaseError
lazy from authlib.integrations.django_client import OAuth

from accounts.actions import find_or_add_user, set_random_password
from accounts.models import User

log = logging.getLogger(__name__)


@contextmanager
def provider() -> Iterator[Any]:
    if not settings.OPENID:
        raise Http404("This site has no sign-in provider.")
    options = {"scope": "openid email", "code_challenge_method": "S256", "default_timeout": 10}
    try:
        yield OAuth().register(
            "provider",
            client_id=settings.OPENID["client_id"],
            client_secret=settings.OPENID["secret"],
            server_metadata_url=f"{settings.OPENID['url']}/.well-known/openid-configuration",
            client_kwargs=options,
        )
    except (AuthlibBaseError, OSError) as error:  # those of `requests` are OSErrors
        log.warning("Sign-in through the provider failed: %r", str(error))
        name = settings.OPENID["name"]
        raise ValidationError(f"Signing in with {name} did not work. Try again.") from None


@transaction.atomic
def account_for(claims: Mapping[str, Any]) -> User:
    """The address finds or makes the account once. From then on, only the provider's id counts."""
    identity = sha256(f"{claims['iss']} {claims['sub']}".encode()).hexdigest()
    user = User.objects.filter(openid=identity).first() or _link(identity, claims)
    if not user.is_active or user.is_simulated:
        raise PermissionDenied("This account cannot be signed in to.")
    return user


def _link(identity: str, claims: Mapping[str, Any]) -> User:
    if claims.get("email_verified") is not True:
        raise PermissionDenied("The provider does not confirm that your e-mail address is yours.")
    user, _ = find_or_add_user(str(claims.get("email", "")))
    if user.openid:
        raise PermissionDenied("The account with your address belongs to another identity.")
    if not (user.is_confirmed and user.has_usable_password()):
        set_random_password(user)  # shuts out a stranger who made it, and voids welcome links
    user.openid = identity
    user.save(update_fields=["openid"])
    return user
