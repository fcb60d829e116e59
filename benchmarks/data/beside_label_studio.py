"""Import, export, list and search through the APIs of Teachset and Label Studio, in one run.

python -m benchmarks.data.beside_label_studio PATH/TO/label-studio [--postgres URL]
"""

import argparse
import json
import time

import requests

from benchmarks.data import label_studio, sites
from benchmarks.data.rows import pairs, write_jsonl
from benchmarks.data.sites import median_seconds, seconds

PAGE = 50
PATIENCE = 60  # seconds after which a search is given up, and counted as having taken that long


def measure_teachset(rows: int, needle: str, postgres: str) -> dict[str, float]:
    with sites.fresh_site(postgres) as site:
        site.add_dataset("pairs")
        file = write_jsonl(site.folder / "pairs.jsonl", rows)
        with site.started("pairs") as (address, owner):
            api = f"{address}/api/v1/datasets/pairs"

            def upload() -> None:
                with file.open("rb") as opened:
                    report = owner.post(f"{api}/imports", files={"file": opened}).json()
                while report["state"] in ("queued", "running"):
                    time.sleep(0.1)
                    report = owner.get(f"{api}/imports/{report['id']}").json()
                assert report["added"] == rows, report

            def export() -> None:
                assert owner.get(f"{api}/export").content.count(b"\n") == rows + 1

            def listing(**query: str) -> None:
                assert owner.get(f"{api}/examples", params=query).json()["results"]

            return {
                "Import": seconds(upload),
                "Export": seconds(export),
                "List a page": median_seconds(listing),
                "Search inputs": median_seconds(lambda: listing(q=needle, side="input")),
                "Search outputs": median_seconds(lambda: listing(q=needle, side="output")),
            }


def measure_label_studio(program: str, rows: int, needle: str, postgres: str) -> dict[str, float]:
    with label_studio.started(program, postgres) as studio:
        api, owner, project_id = f"{studio.address}/api", studio.owner, studio.project
        file = studio.folder / "pairs.json"
        file.write_text(json.dumps([_task(pair) for pair in pairs(rows)]))

        def upload() -> None:
            with file.open("rb") as opened:
                report = owner.post(f"{api}/projects/{project_id}/import", files={"file": opened})
            assert report.json()["annotation_count"] == rows

        def export() -> None:
            exported = owner.get(f"{api}/projects/{project_id}/export?exportType=JSON")
            assert exported.content.count(b'"from_name"') == rows

        def listing(column: str = "") -> None:
            wanted = {"operator": "contains", "type": "String", "value": needle}
            items = [{"filter": f"filter:tasks:{column}", **wanted}] if column else []
            query = json.dumps({"filters": {"conjunction": "and", "items": items}})
            parameters = {"project": project_id, "page": 1, "page_size": PAGE, "query": query}
            assert owner.get(f"{api}/tasks", params=parameters, timeout=PATIENCE).json()["tasks"]

        times = {
            "Import": seconds(upload),
            "Export": seconds(export),
            "List a page": median_seconds(listing),
            "Search inputs": median_seconds(lambda: listing("data.input")),
        }
        try:
            times["Search outputs"] = median_seconds(lambda: listing("annotations_results"), 3)
        except requests.Timeout:
            times["Search outputs"] = PATIENCE
        return times


def _task(pair: dict[str, str]) -> dict[str, object]:
    answers = [label_studio.annotation(pair["output"])]
    return {"data": {"input": pair["input"]}, "annotations": answers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("label_studio", help="the program, in a virtual environment of its own")
    parser.add_argument("--postgres", default="", help="a server on which to make databases")
    parser.add_argument("--rows", type=int, default=100_000)
    options = parser.parse_args()

    needle = max(next(pairs(options.rows))["input"].split(), key=len)  # a word in a few rows
    ours = measure_teachset(options.rows, needle, options.postgres)
    theirs = measure_label_studio(options.label_studio, options.rows, needle, options.postgres)
    print("| | Label Studio | Teachset | Ratio |\n|---|---|---|---|")
    for name, taken in ours.items():
        print(f"| {name} | {theirs[name]:.3f} s | {taken:.3f} s | {theirs[name] / taken:.1f}x |")


if __name__ == "__main__":
    main()
