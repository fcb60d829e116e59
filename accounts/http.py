from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import cast

from django.http import HttpRequest

from accounts.models import User


def signed_in(request: HttpRequest) -> User:
    """The user, in a view that the sign-in middleware or the API's permission has let through."""
    return cast(User, request.user)


def client_address(request: HttpRequest) -> str | None:
    """What every limit counts by. Only REMOTE_ADDR, which a trusted proxy's word has replaced."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:  # as on a Unix socket
        return None
    if isinstance(address, IPv6Address):  # one household has a whole /64
        address = address.ipv4_mapped or IPv6Network((int(address), 64), strict=False)[0]
    return str(address)
