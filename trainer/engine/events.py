"""How a run tells the platform what it is doing."""

import json
import threading
from collections.abc import Callable
from typing import TextIO

from trainer.engine.protocol import Event


class Reporter:
    """Writes events as JSON Lines, from any thread."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._lock = threading.Lock()
        self._fraction = 0.0
        self._stage = "Starting"

    def send(self, event: Event) -> None:
        with self._lock:
            self._write(event)

    def stage(self, name: str, start: float, end: float = 1.0) -> Callable[[float], None]:
        """Begin the part of the run from `start` to `end`. Tell the result what share is done."""

        def progress(share: float) -> None:
            self._fraction = max(self._fraction, start + share * (end - start))

        self._stage = name
        progress(0.0)
        self.heartbeat()
        return progress

    def heartbeat(self) -> None:
        with self._lock:
            fraction = round(self._fraction, 4)
            self._write({"event": "progress", "fraction": fraction, "stage": self._stage})

    def _write(self, event: Event) -> None:
        self._stream.write(json.dumps(event) + "\n")
        self._stream.flush()
