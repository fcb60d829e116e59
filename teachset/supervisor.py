"""Runs the web server, the workers, beat and the predictor as one program."""

import fcntl
import logging
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import psutil
from django.conf import settings
from django.core.exceptions import ValidationError

from teachset import embedded_broker, servers
from teachset.servers import address_of, child_environment, listen
from trainer.gpu import gpu_in_use

START_SECONDS = 60
STOP_SECONDS = 6
# Is told the children's ids after each change, and ends them once the pipe closes.
UNDERTAKER = 'while read -r line; do ids="$line"; done; kill $ids 2>/dev/null'
log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, port: int) -> None:
        """Takes the data folder and the port at once, so that nothing is done if either is busy."""
        self._lock = (settings.HOME / "start.lock").open("a")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValidationError(f"Teachset is already running on {settings.HOME}.") from None
        # Held here, so that requests queue while the process that answers them starts again.
        self._listeners = {"web server": listen(port)}
        self.address = address_of(self._listeners["web server"])
        self._environment = child_environment()
        self._environment["TEACHSET_URL"] = self._environment.get("TEACHSET_URL") or self.address
        if not settings.PREDICTOR_URL:
            self._listeners["predictor"] = listen(0)
            self._environment["TEACHSET_PREDICTOR_URL"] = address_of(self._listeners["predictor"])
        self._children: dict[str, psutil.Popen] = {}
        self._stop = threading.Event()

    def run(self, on_ready: Callable[[], None]) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self._stop.set())
        embedded_broker.reset()
        # After a kill -9 of this process, its orphans would keep the port from the next `start`.
        self._undertaker = subprocess.Popen(
            ["sh", "-c", UNDERTAKER], stdin=subprocess.PIPE, bufsize=0, start_new_session=True
        )
        try:
            for name in self._commands():
                self._spawn(name)
            if self._wait_until_serving():
                on_ready()
            while not self._stop.wait(1):
                embedded_broker.forget_delivered()
                for name in self._exited():
                    log.warning("The %s stopped. Starting it again.", name)  # survives a full disk
                    self._spawn(name)
        finally:
            self._stop_all()

    def _commands(self) -> dict[str, str]:
        return {
            **{name: servers.gunicorn(name, socket) for name, socket in self._listeners.items()},
            "worker": servers.celery_worker("default", "default"),
            "training worker": servers.celery_worker(
                "training", "gpu,cpu" if gpu_in_use() else "cpu"
            ),
            "scheduler": servers.CELERY_BEAT,
        }

    def _spawn(self, name: str) -> None:
        self._children[name] = psutil.Popen(
            servers.python_running(self._commands()[name]),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # only banners; their logs go to stderr
            cwd=settings.HOME,
            env=self._environment,
            pass_fds=[self._listeners[name].fileno()] if name in self._listeners else [],
        )
        assert self._undertaker.stdin
        ids = " ".join(str(child.pid) for child in self._children.values())
        with suppress(BrokenPipeError):
            self._undertaker.stdin.write(f"{ids}\n".encode())

    def _exited(self) -> list[str]:
        return [name for name, child in self._children.items() if child.poll() is not None]

    def _wait_until_serving(self) -> bool:
        direct = build_opener(ProxyHandler({}))
        deadline = time.monotonic() + START_SECONDS
        while not self._stop.is_set():
            if failed := self._exited() or (time.monotonic() > deadline and ["web server"]):
                raise ValidationError(f"The {failed[0]} did not start. Its log is above.")
            with suppress(OSError), direct.open(f"{self.address}/healthz", timeout=1):
                return True
            self._stop.wait(0.1)
        return False

    def _stop_all(self) -> None:
        self._undertaker.kill()
        self._undertaker.communicate()
        everything = psutil.Process().children(recursive=True)
        for child in self._children.values():
            with suppress(psutil.NoSuchProcess):
                child.terminate()
        _, stubborn = psutil.wait_procs(everything, timeout=STOP_SECONDS)
        for process in stubborn:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(stubborn, timeout=2)
