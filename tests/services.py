"""Outside programs. A test that needs a missing one is skipped, unless CI has promised it."""

import os
import shutil
import subprocess

import pytest

from benchmarks.faults.__main__ import APART
from benchmarks.faults.set_ups import postgres_programs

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


def program(name):
    return _required(shutil.which(name), f"needs {name} on the PATH")


def chromium():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return _required(next(filter(None, found), None), "needs Chromium on the PATH")


def drill_machine(set_up):
    is_allowed = shutil.which("unshare") and subprocess.call([*APART, "true"]) == 0
    _required(is_allowed, "needs to make Linux namespaces")
    has_servers = postgres_programs() and shutil.which("redis-server")
    _required(has_servers or set_up == "embedded", "needs the programs of PostgreSQL and Redis")
