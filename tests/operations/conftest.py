import shutil
from contextlib import contextmanager

import pytest
from django.conf import settings
from django.db import connections
from django.test import override_settings

from tests.conftest import connect_to, postgres_database
from tests.dashboard.conftest import remembering_engine, scene  # noqa: F401


@pytest.fixture
def new_site(request, database, tmp_path):
    """Turns this process to an empty site on that database."""

    @contextmanager
    def turn_to(vendor):
        home = tmp_path / f"new-{vendor}"
        home.mkdir()
        with override_settings(MEDIA_ROOT=home / "files"):
            template = request.getfixturevalue(f"{vendor}_template")
            if vendor == "sqlite":
                path = shutil.copy(template, home / "teachset.sqlite3")
                connect_to({**settings.SQLITE, "NAME": path})
                yield {"TEACHSET_HOME": str(home)}
                connections.close_all()
                return
            databases = postgres_database(template)
            try:
                yield {"TEACHSET_HOME": str(home), "DATABASE_URL": next(databases)}
            finally:
                next(databases, None)

    return turn_to
