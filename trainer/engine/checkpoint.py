"""All that a killed run needs in order to go on as if nothing had happened."""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

INTERVAL_SECONDS = 15.0
LARGEST_TIME_SHARE = 0.03  # a large model is saved less often


class Checkpoint:
    def __init__(self, path: Path, run_key: str) -> None:
        """`run_key` identifies the data and settings: another run's checkpoint is ignored."""
        self.path = path
        self.run_key = run_key
        self._next_due = time.monotonic() + INTERVAL_SECONDS

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next_due

    def save(self, tensors: Mapping[str, Tensor], notes: Any) -> None:
        started = time.monotonic()
        draft = self.path.with_suffix(".partial")
        metadata = {"run": self.run_key, "notes": json.dumps(notes)}
        save_file(
            {name: tensor.detach().cpu() for name, tensor in tensors.items()}, draft, metadata
        )
        draft.replace(self.path)
        took = time.monotonic() - started
        self._next_due = time.monotonic() + max(INTERVAL_SECONDS, took / LARGEST_TIME_SHARE)

    @torch.no_grad()
    def restore(self, tensors: Mapping[str, Tensor]) -> Any:
        """Fill `tensors` in place and return the notes, or None if there is nothing to resume."""
        try:
            saved: Any = safe_open(self.path, "pt")
        except OSError, SafetensorError:
            return None
        with saved:
            metadata = saved.metadata() or {}
            shapes = {name: saved.get_slice(name).get_shape() for name in saved.keys()}  # noqa: SIM118
            expected = {name: list(tensor.shape) for name, tensor in tensors.items()}
            if metadata.get("run") != self.run_key or shapes != expected:
                return None
            for name, tensor in tensors.items():
                tensor.copy_(saved.get_tensor(name))
            return json.loads(metadata["notes"])
