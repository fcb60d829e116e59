"""Several people at work, either without a pause or as they arrive."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import quantiles

from benchmarks.labeling.people import Cycle, Person

HEADINGS = "Cycles a second | Median request | 99% under | Slowest | Failed or given twice"


@dataclass
class Shift:
    cycles: list[Cycle]
    seconds: float

    def __str__(self) -> str:
        times = [1000 * taken for cycle in self.cycles for taken in (cycle.next, cycle.submit)]
        percentiles = quantiles(times, n=100, method="inclusive")
        done = len({cycle.input for cycle in self.cycles} - {""})
        waits = (f"{ms:.0f} ms" for ms in (percentiles[49], percentiles[98], max(times)))
        return " | ".join([f"{done / self.seconds:.0f}", *waits, str(len(self.cycles) - done)])


def work(crowd: list[Person], seconds: float, rate: float = 0) -> Shift:
    """With a rate, cycles fall due at random moments, however slow the site is.

    The time that one then waits for a free seat counts towards its first request.
    """
    start = time.perf_counter()
    arrivals = iter(sorted(start + seconds * random.random() for _ in range(int(rate * seconds))))

    def without_pause(person: Person) -> list[Cycle]:
        cycles = []
        while time.perf_counter() < start + seconds:
            cycles.append(person.cycle())
        return cycles

    def as_they_arrive(person: Person) -> list[Cycle]:
        cycles = []
        for due in arrivals:
            time.sleep(max(0, due - time.perf_counter()))
            late = time.perf_counter() - due
            cycles.append(person.cycle())
            cycles[-1].next += late
        return cycles

    for person in crowd:
        person.connection.close()  # the server may have done so since their last shift
    with ThreadPoolExecutor(len(crowd)) as pool:
        shifts = list(pool.map(as_they_arrive if rate else without_pause, crowd))
    return Shift([cycle for cycles in shifts for cycle in cycles], time.perf_counter() - start)
