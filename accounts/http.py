from typing import cast

from django.http import HttpRequest

from accounts.models import User


def signed_in(request: HttpRequest) -> User:
    """The user, in a view that the sign-in middleware or the API's permission has let through."""
    return cast(User, request.user)
