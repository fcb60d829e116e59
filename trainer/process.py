"""The child process in which the engine trains."""

import errno
import json
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.core.exceptions import ValidationError

from jobs.lease import Crashed
from trainer.engine.protocol import DISK_FULL, Event

NICENESS = 10  # people at work come before the model


def engine_events(
    folder: Path, check: Callable[[], None], program: str = "trainer.engine"
) -> Generator[Event]:
    """Work in `folder`. `check` is called several times a second, and may raise to stop it."""
    log = folder / "engine.log"
    search_path = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH", "")]
    with log.open("wb") as errors:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", program, str(folder)],
            stdin=subprocess.PIPE,  # it exits when this closes, so it cannot outlive us
            stdout=subprocess.PIPE,
            stderr=errors,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, search_path))},
            process_group=0,  # Ctrl-C is ours to handle
        )
    os.setpriority(os.PRIO_PROCESS, child.pid, max(NICENESS, os.nice(0)))
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_forward, args=[child.stdout, lines], daemon=True).start()
    try:
        while line := _next_line(lines, child, check):
            event: Event = json.loads(line)
            if event["event"] == "failure":
                raise ValidationError(event["message"])
            yield event
        if child.wait():
            raise _explain(child.returncode, log)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
        assert child.stdin
        child.stdin.close()


def _forward(stream: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    with stream:
        for line in stream:
            if line.endswith(b"\n"):  # a killed process may leave half a line
                lines.put(line)
    lines.put(b"")


def _next_line(
    lines: queue.SimpleQueue[bytes], child: subprocess.Popen[bytes], check: Callable[[], None]
) -> bytes:
    while True:
        check()
        with suppress(queue.Empty):
            return lines.get(timeout=0.2)
        if child.poll():  # its own children may still hold the pipe open
            return b""


def _explain(status: int, log: Path) -> Exception:
    if status == DISK_FULL:
        return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if status < 0 or status > 128:
        return Crashed("The training process was killed, perhaps for lack of memory.")
    last_line = log.read_text(errors="replace").strip().rpartition("\n")[2]
    return ValidationError(f"The training process failed: {last_line}")
