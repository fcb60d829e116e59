"""Labeling on a million examples, while ten thousand other people each hold a task.

python -m benchmarks.load POSTGRES_URL [--examples 1000000] [--holders 10000] [--seconds 30]
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager

import requests

from benchmarks.labeling import people
from benchmarks.load import crowding
from benchmarks.load.meters import Meters
from benchmarks.load.scene import BIG, SMALL, set_up
from benchmarks.pay.here import site_in_this_process

AT_ONCE = 8
SEATS = 32
STEADY_RATE = 100  # cycles a second


@contextmanager
def training(dataset: str, owner: requests.Session, *, wait_for_curve: bool) -> Iterator[None]:
    run = f"{dataset}/runs/{owner.post(f'{dataset}/runs').json()['number']}"
    while wait_for_curve and not owner.get(run).json()["curve"]:
        time.sleep(1)
    yield
    job = owner.post(f"{run}/cancel").json()["job"]
    assert job["state"] == "running", f"The run did not last for the whole measurement: {job}"
    while owner.get(run).json()["job"]["state"] == "running":
        time.sleep(0.5)


def measure(address: str, owner: requests.Session, meters: Meters, seconds: float) -> None:
    writers = [people.on_teachset(address, BIG, seat) for seat in range(SEATS)]
    reviewers = [people.reviewing(address, BIG, seat) for seat in range(AT_ONCE)]
    datasets = f"{address}/api/v1/datasets"

    def row(name: str, crowd: list[people.Person], share: float = 1, rate: float = 0) -> None:
        with meters.cores() as cores:
            shift = crowding.work(crowd, share * seconds, rate)
        print(f"| {name} | {shift} | {cores} |", flush=True)

    print(f"Idle after the start: {meters.web_memory()}\n")
    crowding.work(writers, seconds / 10)  # opens every connection
    print(f"| | {crowding.HEADINGS} | {meters.HEADING} |\n{'|---' * 7}|")
    row("One person", writers[:1], 1 / 3)
    row(f"{AT_ONCE} at once", writers[:AT_ONCE])
    row(f"{SEATS} at once", writers[::-1], 2 / 3)
    row(f"Arriving at {STEADY_RATE} a second", writers, rate=STEADY_RATE)
    row(f"{AT_ONCE} reviewers", reviewers, 2 / 3)
    with training(f"{datasets}/{SMALL}", owner, wait_for_curve=True):
        row(f"{AT_ONCE} at once, while a model trains", writers[-AT_ONCE:], 2 / 3)
        row(f"Arriving at {STEADY_RATE}, while it trains", writers, 2 / 3, STEADY_RATE)
    with training(f"{datasets}/{BIG}", owner, wait_for_curve=False):
        row(f"Arriving at {STEADY_RATE}, as a run begins on these", writers, 2 / 3, STEADY_RATE)
    print(f"\nIdle after all this: {meters.web_memory()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("postgres", help="a server of this machine on which to make a database")
    parser.add_argument("--examples", type=int, default=1_000_000)
    parser.add_argument("--holders", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=30, help="of the longest measurements")
    options = parser.parse_args()

    with site_in_this_process(options.postgres) as site:
        set_up(site, options.examples, options.holders)
        with site.started(BIG) as (address, owner):
            measure(address, owner, Meters(), options.seconds)
        print(site.command("check-ledger"))


if __name__ == "__main__":
    main()
