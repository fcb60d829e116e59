"""Settings with which a server must not start. A site on loopback alone may have any."""

import os
from collections.abc import Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError

SHORTEST_SECRET, SHORTEST_PASSWORD = 32, 12
ADVICE = "Make one with `openssl rand -hex 32`."


def require_safe_site(listens_on: str) -> None:
    _refuse([*_address_faults(listens_on), *_secret_faults(listens_on)])


def require_safe_predictor(listens_on: str) -> None:
    _refuse(list(_secret_faults(listens_on)))


def require_shared_secret(*names: str) -> None:
    """A generated key lies in TEACHSET_HOME, and processes that use a bucket may each have one."""
    if settings.BUCKET and not any(map(os.environ.get, names)):
        raise ValidationError(f"With TEACHSET_STORAGE_URL, set {' or '.join(names)} too.")


def _address_faults(listens_on: str) -> Iterator[str]:
    is_encrypted = settings.SITE_URL.startswith("https:")
    if not _is_loopback(listens_on) and not os.environ.get("TEACHSET_URL"):
        yield "Set TEACHSET_URL to the address at which people reach the site."
    if not (is_encrypted or _is_loopback(settings.SITE_HOST) or settings.PLAIN_HTTP):
        yield (
            "TEACHSET_URL is plain HTTP, so passwords could be read on the way. Use https://, or "
            "set TEACHSET_PLAIN_HTTP=1 on a network that encrypts by itself."
        )
    if is_encrypted and not settings.PROXIES:
        yield (
            "Set TEACHSET_PROXIES to the address of the proxy, such as 127.0.0.1. Without it all "
            "visitors share one address, and one could lock the others out."
        )
    if any(network.prefixlen < 7 for network in settings.PROXIES):
        yield "TEACHSET_PROXIES trusts much of the internet, so a visitor could forge an address."


def _secret_faults(listens_on: str) -> Iterator[str]:
    if _is_loopback(listens_on) and _is_loopback(settings.SITE_HOST):
        return
    for name in ("TEACHSET_SECRET_KEY", "TEACHSET_PREDICTOR_SECRET", "TEACHSET_METRICS_TOKEN"):
        if _is_weak(os.environ.get(name), SHORTEST_SECRET):
            yield f"{name} is easy to guess: it needs {SHORTEST_SECRET} random characters. {ADVICE}"
    for name in ("DATABASE_URL", "REDIS_URL", "TEACHSET_STORAGE_URL"):
        url = urlsplit(os.environ.get(name, ""))
        if not _is_loopback(url.hostname) and _is_weak(url.password, SHORTEST_PASSWORD):
            yield f"The password in {name} is easy to guess. {ADVICE}"


def _is_weak(secret: str | None, shortest: int) -> bool:
    return bool(secret and (len(secret) < shortest or len(set(secret)) < 6))


def _is_loopback(host: str | None) -> bool:
    try:
        return host in (None, "localhost") or ip_address(str(host)).is_loopback
    except ValueError:  # a name
        return False


def _refuse(faults: list[str]) -> None:
    if faults:
        raise ValidationError(["These settings are not safe.", *faults])
