"""Each test gets a new database with real commits: on SQLite, and again on PostgreSQL."""

import os
import shutil
import tempfile
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import django
import psycopg
import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.test import override_settings
from hypothesis import settings as hypothesis

from tests.services import postgres_server

_home = tempfile.TemporaryDirectory()
os.environ |= {"TEACHSET_HOME": _home.name, "DATABASE_URL": "", "REDIS_URL": ""}
os.environ["DJANGO_SETTINGS_MODULE"] = "teachset.settings"
django.setup()
settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "testserver"]

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.load_profile("seeded")


def connect_to(configuration):
    connections.close_all()
    connections.settings.update(connections.configure_settings({"default": configuration}))
    connections["default"] = connections.create_connection("default")


def migrate():
    with override_settings(MEDIA_ROOT=Path(_home.name) / "files"):  # it marks the storage
        call_command("migrate", verbosity=0)


@pytest.fixture(scope="session")
def sqlite_template():
    path = Path(_home.name) / "template.sqlite3"
    connect_to({**settings.SQLITE, "NAME": path})
    migrate()
    connections.close_all()
    return path


def postgres_database(template):
    server, name = postgres_server(), f"teachset_test_{uuid.uuid4().hex[:8]}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        url = urlsplit(server)._replace(path=f"/{name}").geturl()
        connect_to(dj_database_url.parse(url))
        yield url
        connections.close_all()
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def postgres_template():
    for url in postgres_database("template0"):
        migrate()
        connections.close_all()
        yield urlsplit(url).path[1:]


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The environment in which another process finds the same site."""
    home = tmp_path / "home"
    home.mkdir()
    environment = {"TEACHSET_HOME": str(home)}
    with override_settings(
        MEDIA_ROOT=home / "files",
        SCRATCH_ROOT=home / "scratch",
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    ):
        if request.param == "sqlite":
            shutil.copy(request.getfixturevalue("sqlite_template"), home / "teachset.sqlite3")
            connect_to({**settings.SQLITE, "NAME": home / "teachset.sqlite3"})
            yield environment
            connections.close_all()
        else:
            for url in postgres_database(request.getfixturevalue("postgres_template")):
                yield {**environment, "DATABASE_URL": url}


@pytest.fixture
def team(database, tmp_path):
    from tests.team import Team

    return Team(tmp_path)


@pytest.fixture
def site(database, tmp_path):
    from tests.processes import Site

    with Site(tmp_path, database) as site:
        yield site
