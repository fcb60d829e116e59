"""Every page and API route that only reads, and every command that does not train.

python -m benchmarks.everything [--postgres URL] [--rows 1000000] [--words 3] [--all]

The dataset has a model, a score on each training example, and an answer or a review for each row.
"""

import argparse
import json
import re
from collections.abc import Iterator
from functools import partial
from statistics import median

import requests

from benchmarks.data import sites
from benchmarks.data.rows import pairs
from benchmarks.pay.here import site_in_this_process

SLUG = "pairs"
TRAINED_ON = 200
SHOWN = 8
# They take as long as the file that they give, and are timed with the other benchmarks.
DOWNLOADS = re.compile(r"/api/.*/(export|model|data|statement)$|/(model|data)/$")
COMMANDS = (
    ["--help"],
    ["configure", SLUG],
    ["versions", SLUG],
    ["suspects", SLUG],
    ["adduser", "simulated@example.com", f"--dataset={SLUG}", "--role=contributor", "--token"],
    ["export", SLUG, "--status=removed"],
    ["check-ledger"],
)


def fill(site: sites.Site, rows: int, words: int) -> None:
    from django.apps import apps
    from django.db.models import F

    from benchmarks.pay.history import add_history
    from curation.bulk import refresh_statistics
    from curation.models import Dataset, Example

    def load(records: Iterator[dict[str, str]]) -> None:
        with (site.folder / "rows.jsonl").open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        site.command("import", SLUG, file.name)

    load({"input": str(n), "output": str(n)[::-1]} for n in range(TRAINED_ON))
    prices = ("--rate=0.30", "--review-rate=0.05", "--budget=1000000", "--hourly-target=9")
    site.command("configure", SLUG, "--after-changes=0", *prices)
    site.command("train", SLUG, "--effort=quick")
    load(row if n % 10 else {"input": row["input"]} for n, row in enumerate(pairs(rows, words)))
    trainable = Example.objects.filter(split="train", status="accepted")
    trainable.update(score=F("id") * 7919 % 1009 / 100.0)
    add_history(Dataset.objects.get(), transfers=rows, people=3 + rows // 200)
    refresh_statistics(*apps.get_models())


def routes() -> Iterator[str]:
    from django.contrib.admindocs.views import extract_views_from_urlpatterns
    from django.urls import get_resolver

    for _, pattern, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        path = "/" + re.sub(r"<int:\w+>", "1", re.sub(r"<slug:\w+>", SLUG, pattern))
        if "<" not in path and not DOWNLOADS.search(path):
            yield path


def measure_routes(address: str, owner: requests.Session) -> dict[str, float]:
    """Those that answer a GET. A report that the first one starts is then read as it is."""
    owner.hooks["response"].clear()
    gets = {path: partial(owner.get, address + path, allow_redirects=False) for path in routes()}
    statuses = {path: get().status_code for path, get in gets.items()}
    if broken := [path for path, status in statuses.items() if status >= 500]:
        raise SystemExit(f"These failed: {broken}")
    return {path: sites.median_seconds(gets[path], 3) for path in gets if statuses[path] == 200}


def report(kind: str, times: dict[str, float], shown: int) -> None:
    print(f"| {len(times)} {kind}, median | {1000 * median(times.values()):,.0f} ms |")
    for name in sorted(times, key=times.__getitem__, reverse=True)[:shown]:
        print(f"| {name} | {1000 * times[name]:,.0f} ms |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", default="", help="a server on which to make a database")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--words", type=int, default=3, help="in each input")
    parser.add_argument("--all", action="store_true", help="not only the slowest")
    options = parser.parse_args()

    shown = 1000 if options.all else SHOWN
    with site_in_this_process(options.postgres) as site:
        fill(site, options.rows, options.words)
        with site.started(SLUG) as (address, owner):
            report("routes", measure_routes(address, owner), shown)
        report("commands", {line[0]: site.measure(*line).seconds for line in COMMANDS}, shown)


if __name__ == "__main__":
    main()
