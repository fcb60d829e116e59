"""Settings for how the site is reached, who may vouch for its people, and how its mail leaves."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

MAIL_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


def site_url(given: str) -> str:
    url = given.rstrip("/")
    parts = _split(url)
    if not parts or parts.scheme not in ("http", "https") or parts.path or parts.query:
        raise SystemExit("Error: TEACHSET_URL must look like https://teachset.example.com.")
    return url


def mail_settings(url: str, folder: Path) -> dict[str, Any]:
    """Django's EMAIL_ settings. Without a mail server, each mail becomes a file in the folder."""
    if not url:
        return {
            "EMAIL_BACKEND": "django.core.mail.backends.filebased.EmailBackend",
            "EMAIL_FILE_PATH": folder,
        }
    parts = _split(url)
    if not parts or parts.scheme not in MAIL_PORTS:
        raise SystemExit("Error: TEACHSET_MAIL_URL must look like smtp://user:password@host:587.")
    return {
        "EMAIL_BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "EMAIL_HOST": parts.hostname,
        "EMAIL_PORT": parts.port or MAIL_PORTS[parts.scheme],
        "EMAIL_HOST_USER": unquote(parts.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(parts.password or ""),
        "EMAIL_USE_TLS": parts.scheme == "smtp",
        "EMAIL_USE_SSL": parts.scheme == "smtps",
        "EMAIL_TIMEOUT": 20,
    }


def openid_settings(environment: Mapping[str, str]) -> dict[str, str]:
    """Empty for a site without a provider."""
    names = ("url", "client_id", "secret", "name")
    given = {name: environment.get(f"TEACHSET_OPENID_{name.upper()}", "") for name in names}
    if not any(given.values()):
        return {}
    parts = _split(given["url"])
    is_local = parts and parts.scheme == "http" and parts.hostname in ("127.0.0.1", "localhost")
    if not parts or not (parts.scheme == "https" or is_local):
        raise SystemExit("Error: TEACHSET_OPENID_URL must look like https://id.example.com.")
    if not (given["client_id"] and given["secret"]):
        raise SystemExit("Error: Set TEACHSET_OPENID_CLIENT_ID and TEACHSET_OPENID_SECRET too.")
    return given | {"url": given["url"].rstrip("/"), "name": given["name"] or str(parts.hostname)}


def rate_limit(environment: Mapping[str, str], name: str, default: int) -> int:
    given = environment.get(name) or str(default)
    if not (given.isdecimal() and int(given)):
        raise SystemExit(f"Error: {name} must be a number of requests a minute, such as {default}.")
    return int(given)


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        return parts if parts.hostname and parts.port != 0 else None
    except ValueError:  # a port that is no number, or a broken IPv6 address
        return None
