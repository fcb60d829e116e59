"""Latency and bulk rate of the prediction API under `start`, beside Yoyodyne on Roman numerals."""

import argparse
import csv
import json
import os
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks.data.sites import Site, fresh_site, seconds
from benchmarks.engine import roman
from benchmarks.serving.yoyodyne import Yoyodyne

SINGLES = 300
ROUNDS = 5
BATCH_SIZES = (32, 256, 1024)


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of the web server and the predictor."""
    family = psutil.Process().children(recursive=True)
    servers = [process for process in family if "gunicorn" in process.cmdline()]
    before = sum(sum(process.cpu_times()[:2]) for process in servers)
    work()
    return sum(sum(process.cpu_times()[:2]) for process in servers) - before


def report(who: str, count: int, elapsed: float, cpu: float) -> None:
    print(
        f"{who}: {count:,} inputs in {elapsed:.2f} s and {cpu:.2f} CPU s: "
        f"{count / elapsed:,.0f} a second, {count / cpu:,.0f} a CPU second",
        flush=True,
    )


def measure_teachset(site: Site, name: str, pairs: dict[str, str]) -> None:
    inputs = list(pairs)  # all different: the predictor would answer a repeat only once
    with site.started(name) as (address, owner):

        def ask(texts: list[str]) -> list[str]:
            reply = owner.post(f"{address}/api/v1/datasets/{name}/predict", json={"inputs": texts})
            return [prediction["output"] for prediction in reply.json()["predictions"]]

        print(f"Teachset, first request: {seconds(lambda: ask(inputs[:1])):.1f} s")
        print(f"Teachset is right on {share_right(pairs, ask(inputs)):.1%}")
        times: list[float] = []
        cpu = cpu_seconds(
            lambda: times.extend(seconds(lambda t=t: ask([t])) for t in inputs[:SINGLES])
        )
        print(
            f"Teachset, one input: median {1000 * statistics.median(times):.1f} ms, 95th "
            f"percentile {1000 * statistics.quantiles(times, n=20)[-1]:.1f} ms, "
            f"{1000 * cpu / len(times):.1f} CPU ms"
        )
        rounds = []
        for _ in range(ROUNDS):
            started = time.perf_counter()
            cpu = cpu_seconds(lambda: ask(inputs))
            rounds.append((time.perf_counter() - started, cpu))
        report("Teachset, bulk", len(inputs), *map(statistics.median, zip(*rounds, strict=True)))


def measure_yoyodyne(peer: Yoyodyne, pairs: dict[str, str]) -> None:
    _, elapsed, cpu = peer.predict(list(pairs)[:SINGLES], batch_size=1)
    print(
        f"Yoyodyne, one input: mean {1000 * elapsed / SINGLES:.1f} ms, "
        f"{1000 * cpu / SINGLES:.1f} CPU ms"
    )
    for size in BATCH_SIZES:
        outputs, elapsed, cpu = peer.predict(list(pairs), size)
        report(f"Yoyodyne, batches of {size}", len(pairs), elapsed, cpu)
    print(f"Yoyodyne is right on {share_right(pairs, outputs):.1%}")


def share_right(pairs: dict[str, str], outputs: list[str]) -> float:
    return statistics.fmean(a == b for a, b in zip(pairs.values(), outputs, strict=True))


def train(site: Site, name: str, file: Path) -> None:
    site.command("import", name, file)
    site.command("configure", name, "--after-changes", 0)
    site.command("train", name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yoyodyne", type=Path, help="its program, in an environment of its own")
    parser.add_argument("--pairs", type=Path, help="also a TSV file of input, output and split")
    options = parser.parse_args()

    records = roman.records(seed=0)
    numbers = random.Random(0).sample(range(1, 4000), 3999)
    numerals = {str(number): roman.numeral(number) for number in numbers}
    with fresh_site("") as site:
        file = site.folder / "roman.jsonl"
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        train(site, "roman", file)
        peer = options.yoyodyne and Yoyodyne(options.yoyodyne, site.folder, records)
        print(f"Roman numerals, at a load average of {os.getloadavg()[0]:.1f}")
        measure_teachset(site, "roman", numerals)
        if peer:
            measure_yoyodyne(peer, numerals)
        if options.pairs:
            train(site, "pairs", options.pairs)
            lines = options.pairs.read_text().splitlines()
            rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
            random.Random(0).shuffle(rows)
            print(f"{options.pairs.name}, at a load average of {os.getloadavg()[0]:.1f}")
            measure_teachset(site, "pairs", {row["input"]: row["output"] for row in rows})


if __name__ == "__main__":
    main()
