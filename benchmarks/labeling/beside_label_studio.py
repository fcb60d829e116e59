"""Next, submit, eight people at once and the answer box, beside Label Studio in one run.

python -m benchmarks.labeling.beside_label_studio PATH/TO/label-studio [--postgres URL]
"""

import argparse
import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

from benchmarks.data import label_studio
from benchmarks.data.rows import pairs
from benchmarks.labeling import browser, people
from benchmarks.labeling.people import Person
from benchmarks.pay.here import site_in_this_process

AT_ONCE = 8
CYCLES_ALONE = 60
SECONDS_AT_ONCE = 20

Measured = tuple[list[Person], browser.Bench]


@contextmanager
def teachset(inputs: list[str], postgres: str) -> Iterator[Measured]:
    with site_in_this_process(postgres) as site:
        site.add_dataset("pairs")
        file = site.folder / "inputs.jsonl"
        file.write_text("\n".join(json.dumps({"input": text}) for text in inputs))
        site.command("import", "pairs", file)
        site.command("configure", "pairs", "--rate=0.30", "--review-rate=0.05", "--budget=1000000")
        with site.started("pairs") as (address, owner):
            crowd = [people.on_teachset(address, "pairs", seat) for seat in range(AT_ONCE + 1)]
            yield crowd, browser.Bench(f"{address}/d/pairs/work/", owner, "#output")


@contextmanager
def peer(
    inputs: list[str], postgres: str, program: str
) -> Iterator[tuple[list[Person], browser.Bench]]:
    with label_studio.started(program, postgres) as studio:
        tasks = [{"input": text} for text in inputs]
        studio.owner.post(f"{studio.address}/api/projects/{studio.project}/import", json=tasks)
        crowd = [people.on_label_studio(studio, seat) for seat in range(AT_ONCE + 1)]
        page = f"{studio.address}/projects/{studio.project}/data?labeling=1"
        session = people.sign_up(studio, "browser")
        yield crowd, browser.Bench(page, session, "[name=out]")


def measure(crowd: list[Person], bench: browser.Bench) -> dict[str, float]:
    alone = [crowd[0].cycle() for _ in range(CYCLES_ALONE)]

    def work(person: Person) -> list[people.Cycle]:
        cycles = []
        while time.perf_counter() < start + SECONDS_AT_ONCE:
            cycles.append(person.cycle())
        return cycles

    start = time.perf_counter()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        together = [cycle for cycles in pool.map(work, crowd[1:]) for cycle in cycles]
    elapsed = time.perf_counter() - start
    done = [cycle.input for cycle in together if cycle.input]
    return {
        "Next task, ms": 1000 * median(cycle.next for cycle in alone),
        "Submit, ms": 1000 * median(cycle.submit for cycle in alone),
        "Eight at once, cycles a second": len(done) / elapsed,
        "Tasks given out twice": len(done) - len(set(done)),
        "Failed cycles": len(together) - len(done),
        **browser.first_visit(bench),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("label_studio", help="the program, in a virtual environment of its own")
    parser.add_argument("--postgres", default="", help="a server on which to make databases")
    parser.add_argument("--rows", type=int, default=100_000)
    options = parser.parse_args()

    inputs = [pair["input"] for pair in pairs(options.rows)]
    with peer(inputs, options.postgres, options.label_studio) as site:
        theirs = measure(*site)
    with teachset(inputs, options.postgres) as site:
        ours = measure(*site)
        key_to_next = browser.key_to_next_task(site[1])
    print("| | Label Studio | Teachset | Ratio |\n|---|---|---|---|")
    for name, figure in ours.items():
        low, high = sorted([figure, theirs[name]])
        ratio = f"{high / low:.1f}x" if low else ""
        print(f"| {name} | {theirs[name]:.1f} | {figure:.1f} | {ratio} |")
    print(f"| Key to next task, ms: median, worst | | {key_to_next} | |")


if __name__ == "__main__":
    main()
