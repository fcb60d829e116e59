"""A POST to an address that a user chose, which must not reach into the site's own network."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from django.conf import settings

SECONDS = 10  # to connect, and again for all the rest
MOST_ADDRESSES = 3
UNICAST = IPv6Network("2000::/3")  # the other ranges can wrap a private IPv4 address
PRIVATE = "The address is private. The operator can allow that with TEACHSET_PRIVATE_WEBHOOKS=1."


def is_allowed(address: IPv4Address | IPv6Address) -> bool:
    if settings.PRIVATE_WEBHOOKS:
        return True
    if isinstance(address, IPv6Address) and (address not in UNICAST or address.sixtofour):
        return False
    return address.is_global and not address.is_multicast


def allowed_addresses(host: str, port: int) -> list[str]:
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = [str(place[0]) for *_, place in found]
    if allowed := [address for address in addresses if is_allowed(ip_address(address))]:
        return allowed
    raise PermissionError(PRIVATE)


def post(url: str, body: bytes, headers: Mapping[str, str]) -> int:
    """The status of the answer. A redirect is not followed, and no proxy is used."""
    parts = urlsplit(url)
    host, is_secure = parts.hostname or "", parts.scheme == "https"
    connection = (HTTPSConnection if is_secure else HTTPConnection)(parts.netloc)
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    with (
        # To the very address that was checked: a second look-up could give another.
        _connect(allowed_addresses(host, connection.port), connection.port) as plain,
        _hung_up_in_time(plain),
        _secured(plain, host) if is_secure else plain as stream,
    ):
        connection.sock = stream
        connection.request("POST", target, body, dict(headers))
        with connection.getresponse() as response:
            return response.status


def _connect(addresses: list[str], port: int) -> socket.socket:
    *others, last = addresses[:MOST_ADDRESSES]
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, port), SECONDS)
    return socket.create_connection((last, port), SECONDS)


def _secured(stream: socket.socket, host: str) -> socket.socket:
    return ssl.create_default_context().wrap_socket(stream, server_hostname=host)


@contextmanager
def _hung_up_in_time(stream: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with each byte, so a receiver could hold it for ever."""

    def hang_up() -> None:
        with suppress(OSError):
            twin.shutdown(socket.SHUT_RDWR)

    with stream.dup() as twin:  # TLS takes the first one over
        timer, deadline = threading.Timer(SECONDS, hang_up), time.monotonic() + SECONDS
        timer.start()
        try:
            yield
        except OSError, HTTPException:
            if time.monotonic() < deadline:
                raise
            raise TimeoutError(f"It did not answer within {SECONDS} s.") from None
        finally:
            timer.cancel()
