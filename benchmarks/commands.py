"""Running a whole command, and what that cost."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


@dataclass(frozen=True)
class Finished:
    stdout: str
    seconds: float
    cpu_seconds: float  # of the command and its children
    megabytes: float  # the peak of its largest process

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s, {self.cpu_seconds:.0f} CPU s, {self.megabytes:.0f} MB"


def timed(
    command: Sequence[str | Path], environment: Mapping[str, str], *, quiet: bool = False
) -> Finished:
    """`quiet` drops the output. Held here, it would count towards the next command's memory."""
    started = time.monotonic()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL if quiet else out, stderr=errors, env=environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.monotonic() - started
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read()[-2000:]}")
        return Finished(
            out.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        )
