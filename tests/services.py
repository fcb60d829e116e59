"""Outside programs. A test that needs a missing one is skipped, unless CI has promised it."""

import os
import shutil

import pytest

sqlite_only = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def _required(found, advice):
    if found:
        return found
    stop = pytest.fail if os.environ.get("TEST_REQUIRE_SERVICES") else pytest.skip
    return stop(advice)


def postgres_server():
    return _required(os.environ.get("TEST_DATABASE_URL"), "needs PostgreSQL: set TEST_DATABASE_URL")


def redis_server():
    return _required(os.environ.get("TEST_REDIS_URL"), "needs Redis: set TEST_REDIS_URL")


def chromium():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return _required(next(filter(None, found), None), "needs Chromium on the PATH")
