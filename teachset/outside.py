"""Reads the variables that say how the site is reached, and what it reaches in turn."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

import dj_database_url

MAIL_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
ESCAPE = "In a password, write / as %2F and # as %23."


def site_url(given: str) -> tuple[str, str]:
    """The origin as a browser writes it, and the sub-path, which may be empty."""
    shape = r"(https?://[\w.:\[\]-]+)((?:/\w[\w.~-]*)*)/*"
    if not (found := re.fullmatch(shape, given, re.ASCII)) or not _split(given):
        raise SystemExit(
            "Error: TEACHSET_URL must look like https://teachset.example.com or "
            "https://example.com/teachset."
        )
    origin = found[1].lower()
    return origin.removesuffix(":443" if origin.startswith("https") else ":80"), found[2]


def proxy_networks(given: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each) for each in given.replace(",", " ").split()]
    except ValueError:
        raise SystemExit("Error: TEACHSET_PROXIES must look like 127.0.0.1,10.0.0.0/8.") from None


def postgres_settings(url: str) -> Mapping[str, Any]:
    with suppress(ValueError):
        if url.startswith("postgres"):
            return dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
    raise SystemExit(
        f"Error: DATABASE_URL must look like postgres://user:password@host/name. {ESCAPE}"
    )


def redis_url(url: str) -> str:
    if url.startswith(("redis:", "rediss:")) and not _split(url):
        raise SystemExit(f"Error: REDIS_URL must look like redis://:password@host:6379/0. {ESCAPE}")
    return url


def bucket_settings(url: str) -> dict[str, str]:
    """Options for django-storages. Empty for a site that keeps its files in a folder."""
    if not url:
        return {}
    parts = _split(url)
    bucket, _, folder = parts.path.strip("/").partition("/") if parts else ("", "", "")
    if not (
        parts and parts.scheme in ("http", "https") and parts.username and parts.password and bucket
    ):
        raise SystemExit(
            f"Error: TEACHSET_STORAGE_URL must look like https://key:secret@host/bucket. {ESCAPE}"
        )
    return {
        "endpoint_url": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        "access_key": unquote(parts.username),
        "secret_key": unquote(parts.password),
        "bucket_name": bucket,
        "location": folder,
        "region_name": dict(parse_qsl(parts.query)).get("region", "us-east-1"),
    }


def mailer(url: str) -> dict[str, Any]:
    """An entry of MAILERS."""
    if not url:
        return {"BACKEND": "jobs.mail_folder.MailFolder"}
    parts = _split(url)
    if not parts or parts.scheme not in MAIL_PORTS:
        raise SystemExit("Error: TEACHSET_MAIL_URL must look like smtp://user:password@host:587.")
    options = {
        "host": parts.hostname,
        "port": parts.port or MAIL_PORTS[parts.scheme],
        "username": unquote(parts.username or ""),
        "password": unquote(parts.password or ""),
        "use_tls": parts.scheme == "smtp",
        "use_ssl": parts.scheme == "smtps",
        "timeout": 20,
    }
    return {"BACKEND": "django.core.mail.backends.smtp.EmailBackend", "OPTIONS": options}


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


def currency(given: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{3}", given):
        raise SystemExit("Error: TEACHSET_CURRENCY must be a code of three letters, such as EUR.")
    return given.upper()


def choice(environment: Mapping[str, str], name: str, choices: Sequence[str]) -> str:
    """The first is the default."""
    given = (environment.get(name) or choices[0]).lower()
    if given not in choices:
        raise SystemExit(f"Error: {name} must be one of {', '.join(choices)}.")
    return given


def whole_number(environment: Mapping[str, str], name: str, default: int) -> int:
    given = environment.get(name) or str(default)
    if not (given.isdecimal() and int(given)):
        raise SystemExit(f"Error: {name} must be a whole number above 0, such as {default}.")
    return int(given)


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        return parts if parts.hostname and parts.port != 0 else None
    except ValueError:  # a port that is no number, or a broken IPv6 address
        return None
