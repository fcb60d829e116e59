from typing import Any

from django.db.models import QuerySet
from knox.auth import TokenAuthentication
from knox.crypto import hash_token
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.rate_limits import count_request
from fastorm.reads import prepared


@prepared
def _with_digest(digest: Any) -> QuerySet[Any]:
    return AuthToken.objects.filter(digest=digest).select_related("user")  # type: ignore[no-any-return]


class BearerToken(TokenAuthentication):  # type: ignore[misc]
    """Knox's, in one query: our tokens do not expire, so there are none to clean up."""

    def authenticate(self, request: Request) -> Any:
        """Rate limits are here, as DRF's throttles never see a request with a wrong token."""
        found = None
        try:
            found = super().authenticate(request)
        finally:
            count_request(request, found[0] if found else None)
        return found

    def authenticate_credentials(self, token: bytes) -> Any:
        if stored := _with_digest.first(hash_token(token.decode("latin-1"))):
            return self.validate_user(stored)
        raise AuthenticationFailed("Invalid token.")
