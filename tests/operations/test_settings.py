"""Settings that stop a server, and what a proxy may say."""

from urllib.parse import urlsplit

import pytest
from django.core.exceptions import ValidationError
from django.test import override_settings

from teachset import outside
from teachset.operations import safety
from teachset.operations.proxy import behind_proxy
from tests.services import sqlite_only

SAFE = {
    "TEACHSET_URL": "https://example.com",
    "TEACHSET_PROXIES": "127.0.0.1, 10.0.0.0/8",
    "TEACHSET_SECRET_KEY": "0123456789abcdef" * 2,
    "DATABASE_URL": "postgres://teachset:0123456789abcdef@postgres/teachset",
}


@pytest.fixture
def check(monkeypatch):
    def check_with(listens_on="0.0.0.0", **changes):
        given = SAFE | changes
        for name, value in given.items():
            monkeypatch.setenv(name, value)
        origin, _ = outside.site_url(given["TEACHSET_URL"] or "http://127.0.0.1:8000")
        with override_settings(
            SITE_URL=origin,
            SITE_HOST=urlsplit(origin).hostname,
            PROXIES=outside.proxy_networks(given["TEACHSET_PROXIES"]),
            PLAIN_HTTP="TEACHSET_PLAIN_HTTP" in given,
        ):
            safety.require_safe_site(listens_on)

    return check_with


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TEACHSET_URL", ""),
        ("TEACHSET_URL", "http://example.com"),
        ("TEACHSET_PROXIES", ""),
        ("TEACHSET_PROXIES", "0.0.0.0/0"),
        ("TEACHSET_PROXIES", "::/0"),
        ("TEACHSET_SECRET_KEY", "change-me"),
        ("TEACHSET_SECRET_KEY", "ab" * 30),
        ("TEACHSET_PREDICTOR_SECRET", "shared"),
        ("TEACHSET_METRICS_TOKEN", "token"),
        ("DATABASE_URL", "postgres://teachset:postgres@postgres/teachset"),
        ("REDIS_URL", "redis://:redis@redis:6379/0"),
        ("TEACHSET_STORAGE_URL", "http://admin:minioadmin@storage/teachset"),
    ],
)
def test_an_unsafe_setting_is_named(check, name, value):
    check()
    with pytest.raises(ValidationError, match=name):
        check(**{name: value})


def test_a_site_on_loopback_or_on_a_network_that_encrypts_needs_less(check):
    check("127.0.0.1", TEACHSET_URL="", TEACHSET_PROXIES="", TEACHSET_SECRET_KEY="short")
    check(TEACHSET_URL="http://teachset.internal", TEACHSET_PLAIN_HTTP="1")


@sqlite_only
@pytest.mark.parametrize(
    ("command", "environment", "cause"),
    [
        ("start --port=0", {"TEACHSET_URL": "http://example.com"}, "plain HTTP"),
        ("web --port=0", {"TEACHSET_URL": "https://example.com"}, "TEACHSET_PROXIES"),
        ("predictor --port=0", {"TEACHSET_STORAGE_URL": "http://a:b@127.0.0.1/c"}, "SECRET_KEY"),
        ("worker --queues=gpu", {}, "Set REDIS_URL"),
    ],
)
def test_a_server_stops_at_start_up_with_the_reason(site, command, environment, cause):
    site.environment |= environment
    done = site.run(*command.split(), check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("read", "given"),
    [
        (outside.site_url, "https://example.com/a?b"),
        (outside.site_url, "https://me@example.com"),
        (outside.site_url, "https://example.com/../a"),
        (outside.proxy_networks, "nginx"),
        (outside.postgres_settings, "postgres://me:se/cret@host/name"),
        (outside.postgres_settings, "mysql://me:secret@host/name"),
        (outside.redis_url, "redis://:se/cret@host:6379/0"),
        (outside.bucket_settings, "https://me:secret@host"),
        (outside.bucket_settings, "https://host/bucket"),
    ],
)
def test_a_malformed_setting_is_explained_and_not_repeated(read, given):
    with pytest.raises(SystemExit, match="must look like") as refusal:
        read(given)
    assert given not in str(refusal.value)


def test_addresses_are_read_as_a_browser_and_a_bucket_need_them():
    assert outside.site_url("https://Example.com:443/Tools/") == ("https://example.com", "/Tools")
    found = outside.bucket_settings("https://key:a%2Fb@s3.example.com/files/site?region=eu-west-1")
    assert list(found.values()) == [
        *("https://s3.example.com", "key", "a/b", "files", "site", "eu-west-1")
    ]


@pytest.mark.parametrize(
    ("peer", "header", "believed"),
    [
        ("10.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("10.0.0.1", "192.0.2.99, 10.0.0.7", "10.0.0.7"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
        ("192.0.2.7", "192.0.2.99", "192.0.2.7"),
    ],
)
def test_only_a_named_proxy_is_believed_and_only_its_own_word(peer, header, believed):
    request = {"PATH_INFO": "/", "REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": header}
    with override_settings(PROXIES=outside.proxy_networks("10.0.0.0/8")):
        assert behind_proxy(lambda seen, _: seen["REMOTE_ADDR"])(request, None) == believed
