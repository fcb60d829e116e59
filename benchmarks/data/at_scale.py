"""Time and memory of the commands at two sizes, then the time of every page at the larger.

python -m benchmarks.data.at_scale [--postgres URL] [--rows 1000000] [--words 3]
"""

import argparse
import time
from functools import partial

import requests

from benchmarks.data import sites
from benchmarks.data.rows import pairs, write_jsonl

PAGES = (
    "", "work/", "review/", "examples/", "examples/?cursor=last", "examples/?split=test",
    "examples/?split=test&cursor=last", "examples/?status=removed", "examples/?tag=checked",
    "examples/?contributor=pairs@example.com", "examples/?since=2020-01-01",
    "examples/?until=2020-01-01", "examples/?sort=loss", "examples/?q={word}",
    "examples/?q={word}&cursor=last", "examples/?q=bab", "examples/?q=bab&cursor=last",
    "examples/?q=nowhere", "examples/?q=a", "examples/?q=%23", "examples/2/", "conflicts/",
    "imports/", "imports/2/", "export/", "versions/", "versions/compare/?old=v1", "health/",
    "runs/", "settings/", "settings/people/", "settings/pay/", "settings/training/",
)  # fmt: skip


def measure_commands(site: sites.Site, rows: int, words: int) -> None:
    site.add_dataset("pairs")
    file = write_jsonl(site.folder / "pairs.jsonl", rows, words)
    commands = {
        "import": ["import", "pairs", file],
        "export": ["export", "pairs"],
        "export as Parquet": ["export", "pairs", "--format=parquet"],
    }
    for name, command in commands.items():
        cost = site.measure(*command)
        print(f"| {name}, {rows:,} rows | {cost.seconds:.2f} s | {cost.megabytes:.0f} MB |")


def measure_pages(site: sites.Site, word: str) -> None:
    with site.started("pairs") as (address, owner):
        api = f"{address}/api/v1/datasets/pairs"
        owner.post(f"{api}/versions", json={"name": "v1"})
        owner.post(f"{api}/examples/actions", json={"ids": [2], "action": "tag", "tag": "checked"})
        owner.put(f"{api}/examples/2", json={"output": "edited", "reason": "To have a history"})
        comparison = owner.post(f"{api}/comparisons", json={"old": "v1"}).json()
        for report in (f"comparisons/{comparison['id']}", "health"):
            taken = sites.seconds(partial(_wait_for, owner, f"{api}/{report}"))
            print(f"| background job: {report} | {taken:.1f} s | |", flush=True)
        for page in ("/", "/earnings/", *(f"/d/pairs/{page}" for page in PAGES)):
            taken = sites.median_seconds(partial(owner.get, address + page.format(word=word)), 5)
            print(f"| {page} | {1000 * taken:.0f} ms | |", flush=True)


def _wait_for(owner: requests.Session, report: str) -> None:
    while owner.get(report).json()["job"]["state"] in ("queued", "running"):
        time.sleep(0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", default="", help="a server on which to make databases")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--words", type=int, default=3, help="in each input")
    options = parser.parse_args()

    print("| | Time | Peak memory |\n|---|---|---|")
    with sites.fresh_site(options.postgres) as site:
        measure_commands(site, options.rows // 10, options.words)
    with sites.fresh_site(options.postgres) as site:
        measure_commands(site, options.rows, options.words)
        measure_pages(site, max(next(pairs(options.rows))["input"].split(), key=len))


if __name__ == "__main__":
    main()
