"""What the platform needs to know of GPUs, without loading torch."""

import fcntl
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path


@cache
def gpu_in_use() -> str | None:
    """The GPU that a training process started from here would take."""
    first_visible = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0].strip()
    if first_visible in ("", "-1") or not shutil.which("nvidia-smi"):
        return None
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False)
    return first_visible if listing.stdout.startswith(b"GPU") else None


def describe_device(queues: list[str]) -> str:
    """What a worker on these queues computes with."""
    gpu = gpu_in_use() if "gpu" in queues else None
    return f"GPU, {_name_of(gpu)}" if gpu else f"CPU, {os.cpu_count()} cores"


@cache
def _name_of(gpu: str) -> str:
    asked = ["nvidia-smi", f"--id={gpu}", "--query-gpu=name,memory.total", "--format=csv,noheader"]
    answer = subprocess.run(asked, capture_output=True, text=True, check=False)
    return gpu if answer.returncode else answer.stdout.strip()[:100]


@contextmanager
def sole_use(gpu: str | None, while_waiting: Callable[[], None]) -> Iterator[None]:
    """One run at a time on a GPU, among all the workers and commands of this machine."""
    if gpu is None:
        yield
        return
    path = Path(tempfile.gettempdir()) / f"teachset-gpu-{gpu.replace('/', '-')}.lock"
    lock = os.open(path, os.O_RDONLY if path.exists() else os.O_RDONLY | os.O_CREAT, 0o644)
    try:
        while not _try_lock(lock):
            while_waiting()
            time.sleep(0.5)
        yield
    finally:
        os.close(lock)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
