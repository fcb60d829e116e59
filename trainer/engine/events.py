"""How a run tells the platform what it is doing."""

import json
import threading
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

    def advance(self, fraction: float, stage: str) -> None:
        """Note the progress. It goes out with the next heartbeat, or now if the stage is new."""
        self._fraction = max(self._fraction, fraction)
        if stage != self._stage:
            self._stage = stage
            self.heartbeat()

    def heartbeat(self) -> None:
        with self._lock:
            fraction = round(self._fraction, 4)
            self._write({"event": "progress", "fraction": fraction, "stage": self._stage})

    def _write(self, event: Event) -> None:
        self._stream.write(json.dumps(event) + "\n")
        self._stream.flush()
