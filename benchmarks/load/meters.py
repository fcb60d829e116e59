"""What each part of the site uses of the machine."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil


class Cores(Counter[str]):
    def __str__(self) -> str:
        return ", ".join(f"{part} {used:.2f}" for part, used in self.items() if used >= 0.005)


class Meters:
    HEADING = "Cores used"

    def __init__(self) -> None:
        from django.db import connection

        connection.ensure_connection()
        self._postgres = psutil.Process(connection.connection.info.backend_pid).parent()

    def web_memory(self) -> str:
        sizes = [each.memory_info().rss / 1e6 for part, each in self._parts() if part == "web"]
        return f"the web processes have {', '.join(f'{size:.0f}' for size in sizes)} MB resident."

    @contextmanager
    def cores(self) -> Iterator[Cores]:
        cores, start, before = Cores(), time.perf_counter(), self._seconds()
        yield cores
        for part, used in self._seconds().items():
            cores[part] = (used - before[part]) / (time.perf_counter() - start)

    def _seconds(self) -> Counter[str]:
        seconds: Counter[str] = Counter()
        for part, process in self._parts():
            with suppress(psutil.NoSuchProcess):
                seconds[part] += sum(process.cpu_times()[:4])  # with that of its ended children
        return seconds

    def _parts(self) -> Iterator[tuple[str, psutil.Process]]:
        marks = {"teachset.wsgi": "web", "trainer.engine": "training", "": "workers"}
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                command = " ".join(process.cmdline())
                yield next(part for mark, part in marks.items() if mark in command), process
        yield from (("database", each) for each in (self._postgres, *self._postgres.children()))
        yield "generator", psutil.Process()
