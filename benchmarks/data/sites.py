"""A fresh Teachset to measure, and the means to time it."""

import os
import socket
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import requests

from benchmarks.commands import MANAGE, Finished, timed


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[], object], times: int = 7) -> float:
    return statistics.median(seconds(work) for _ in range(times))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def fresh_database(server: str) -> Iterator[str]:
    """The address of a new database on that PostgreSQL server. With no server, "" for SQLite."""
    if not server:
        yield ""
        return
    name = f"benchmark_{uuid.uuid4().hex[:8]}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def serving(command: list[str], environment: dict[str, str], probe: str) -> Iterator[None]:
    quiet = subprocess.DEVNULL
    server = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
    try:
        while server.poll() is None:
            with suppress(requests.ConnectionError):
                requests.get(probe, timeout=600)
                break
            time.sleep(0.2)
        yield
    finally:
        server.terminate()
        server.wait()


def checked_session(**headers: str) -> requests.Session:
    session = requests.Session()
    session.headers.update(headers)
    session.hooks["response"].append(lambda response, **_: response.raise_for_status())
    return session


@dataclass
class Site:
    folder: Path
    environment: dict[str, str]

    def command(self, *arguments: object) -> str:
        line = [*MANAGE, *map(str, arguments)]
        return subprocess.check_output(line, env=self.environment, text=True)

    def measure(self, *arguments: object) -> Finished:
        return timed([*MANAGE, *map(str, arguments)], self.environment, quiet=True)

    def add_dataset(self, name: str) -> None:
        """With one row, and with automatic training off, which would share the two cores."""
        seed = self.folder / "seed.csv"
        seed.write_text("input,output\nfirst,row\n")
        self.command("import", name, seed)
        self.command("configure", name, "--after-changes", 0)

    @contextmanager
    def started(self, dataset: str) -> Iterator[tuple[str, requests.Session]]:
        """The site's address, and its owner, who is signed in and has a token."""
        email = f"{dataset}@example.com"
        said = self.command("adduser", email, "--dataset", dataset, "--role", "owner", "--token")
        password, token = said.split()[-2:]
        port = free_port()
        address = f"http://127.0.0.1:{port}"
        with serving([*MANAGE, "start", f"--port={port}"], self.environment, f"{address}/healthz"):
            owner = checked_session(Authorization=f"Bearer {token}")
            csrf = owner.get(f"{address}/sign-in/").cookies["csrftoken"]
            form = {"username": email, "password": password, "csrfmiddlewaretoken": csrf}
            owner.post(f"{address}/sign-in/", data=form)
            time.sleep(5)  # the workers start a moment after the web server
            yield address, owner


@contextmanager
def fresh_site(postgres: str) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder, fresh_database(postgres) as database:
        settings = {"TEACHSET_HOME": f"{folder}/home", "DATABASE_URL": database, "REDIS_URL": ""}
        site = Site(Path(folder), {**os.environ, **settings})
        site.command("migrate")
        yield site
