"""Teachset as real processes."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests

ROOT = Path(__file__).parents[1]


def eventually(condition, seconds=180):
    """The condition's value once it is true. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "this never came true"
        time.sleep(0.1)
    return value


class Site:
    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = {**os.environ, **environment}
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self._processes):
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        for log in self.folder.glob("*.log"):
            print(log.name, log.read_text())  # shown when the test fails

    def run(self, *arguments, stdin=None, check=True):
        done = subprocess.run(
            [sys.executable, ROOT / "manage.py", *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def spawn(self, *arguments):
        return self.python(ROOT / "manage.py", *map(str, arguments))

    def celery(self, arguments):
        return self.python("-m", "celery", "--app=teachset.celery", *arguments.split(), folder=ROOT)

    def start(self, command="start"):
        self.server = self.spawn(command, "--port=0")
        eventually(lambda: "Ctrl-C" in self.server.log.read_text() or self.server.poll())
        self.said = self.server.log.read_text()
        self.address = re.search(r"ready at (\S+)", self.said)[1]

    def add_user(self, name, dataset, role):
        """Their password, and a session that sends their token."""
        email = f"{name}@example.com"
        said = self.run("adduser", email, "--dataset", dataset, "--role", role, "--token")
        password, token = said.stdout.split()[-2:]
        session = requests.Session()
        session.headers["Authorization"] = f"Bearer {token}"
        return password, session

    def python(self, *arguments, folder=None):
        return self.launch([sys.executable, *arguments], self.environment, folder)

    def launch(self, command, environment, folder=None):
        log = self.folder / f"{len(self._processes)}.log"
        with log.open("w") as output:
            process = psutil.Popen(
                command,
                env=environment,
                cwd=folder or self.folder,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process.log = log
        self._processes.append(process)
        return process
