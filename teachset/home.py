"""The folder where a site keeps its data."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def find_home() -> Path:
    home = Path(os.environ.get("TEACHSET_HOME") or "~/.teachset").expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"Cannot use {home} as TEACHSET_HOME: {error.strerror}.") from None
    return home


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def stored_secret(home: Path) -> str:
    path = home / "secret-key"
    path.touch(mode=0o600)
    with locked(path):  # two first commands must not each make their own
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
