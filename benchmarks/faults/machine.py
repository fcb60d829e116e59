"""The machine that the drill breaks: a small disk, and programs that are started again."""

import os
import random
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

DISK_MEGABYTES = 400
PATIENCE_SECONDS = 300


class Stuck(Exception):
    """Something that should happen by itself did not."""


def wait_for[T](what: str, condition: Callable[[], T | None], pause: float = 0.1) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise Stuck(f"Waited {PATIENCE_SECONDS} s for {what}.")
        time.sleep(pause)
    return value


class Machine:
    def __init__(self, disk: Path, log: IO[bytes]) -> None:
        size = f"size={DISK_MEGABYTES}m"
        subprocess.check_call(["mount", "-t", "tmpfs", "-o", size, "drill", disk])
        self.disk, self._log = disk, log

    def note(self, fault: str) -> None:
        self._log.write(f"{time.strftime('%F %T', time.gmtime())} DRILL: {fault}\n".encode())

    def start(self, command: Sequence[object], **options: Any) -> subprocess.Popen[bytes]:
        line = list(map(str, command))
        return subprocess.Popen(line, stdout=self._log, stderr=self._log, **options)

    def keep_running(self, command: Sequence[object], **options: Any) -> None:
        """As a service manager would."""

        def keep() -> None:
            while True:
                self.start(command, **options).wait()
                time.sleep(random.uniform(0.2, 2))

        threading.Thread(target=keep, daemon=True).start()

    def find(self, mark: str) -> list[psutil.Process]:
        """The drill's own processes with this in their command, the oldest first."""

        def marked() -> Iterator[psutil.Process]:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    if mark in " ".join(process.cmdline()):
                        yield process

        return wait_for(f"a process with {mark!r}", lambda: sorted(marked(), key=lambda p: p.pid))

    def fill_disk(self, seconds: float) -> None:
        """Also takes up whatever is freed meanwhile."""
        until = time.monotonic() + seconds
        with tempfile.TemporaryFile(dir=self.disk) as filler:
            while time.monotonic() < until:
                space, size = os.statvfs(self.disk), os.fstat(filler.fileno()).st_size
                with suppress(OSError):  # none is free, or someone else was faster
                    os.posix_fallocate(filler.fileno(), size, space.f_bavail * space.f_frsize)
                time.sleep(0.02)
