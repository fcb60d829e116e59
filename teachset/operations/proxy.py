"""Turns a request that a proxy passed on back into the one that the visitor made."""

from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings


def behind_proxy(application: WSGIApplication) -> WSGIApplication:
    prefix = settings.FORCE_SCRIPT_NAME or ""
    scheme, _, host = settings.SITE_URL.partition("://")

    def as_asked(request: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if f"{request['PATH_INFO']}/".startswith(f"{prefix}/"):
            request["PATH_INFO"] = request["PATH_INFO"].removeprefix(prefix)
        if scheme == "https":  # only a proxy can have brought it, and no header is needed to say so
            request |= {"wsgi.url_scheme": scheme, "HTTP_HOST": host}
        if "HTTP_X_FORWARDED_FOR" in request:
            request["REMOTE_ADDR"] = _visitor(request)
        return application(request, start_response)

    return as_asked


def _visitor(request: WSGIEnvironment) -> str:
    """The header's last address is the proxy's own word. Any before it, the visitor wrote."""
    peer: str = request["REMOTE_ADDR"]
    with suppress(ValueError):
        if any(ip_address(peer) in network for network in settings.PROXIES):
            return str(ip_address(request["HTTP_X_FORWARDED_FOR"].rpartition(",")[2].strip()))
    return peer
