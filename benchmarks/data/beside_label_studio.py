"""Import, export, list and search through the APIs of Teachset and Label Studio, in one run.

python -m benchmarks.data.beside_label_studio PATH/TO/label-studio [--postgres URL]
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import requests

from benchmarks.data import sites
from benchmarks.data.rows import pairs, write_jsonl
from benchmarks.data.sites import median_seconds, seconds

LAYOUT = '<View><Text name="text" value="$input"/><TextArea name="out" toName="text"/></View>'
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
    port = sites.free_port()
    api = f"http://127.0.0.1:{port}/api"
    command = [
        *(program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)),
        *("--username", "owner@example.com", "--password", "benchmark-password"),
        *("--user-token", "benchmark", "--enable-legacy-api-token"),
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        sites.fresh_database(postgres) as database,
        sites.serving(command, _environment(folder, database), f"{api}/version"),
    ):
        owner = sites.checked_session(Authorization="Token benchmark")
        project = owner.post(f"{api}/projects/", json={"title": "pairs", "label_config": LAYOUT})
        project_id = project.json()["id"]
        file = Path(folder) / "pairs.json"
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
    answer = {"from_name": "out", "to_name": "text", "type": "textarea"}
    answer_with_text = {**answer, "value": {"text": [pair["output"]]}}
    return {"data": {"input": pair["input"]}, "annotations": [{"result": [answer_with_text]}]}


def _environment(folder: str, database: str) -> dict[str, str]:
    environment = {
        **os.environ,
        "COLLECT_ANALYTICS": "false",
        "LATEST_VERSION_CHECK": "false",
        "SENTRY_DSN": "",
        "FRONTEND_SENTRY_DSN": "",
        "FEATURE_FLAGS_OFFLINE": "true",
        "LABEL_STUDIO_BASE_DATA_DIR": folder,
    }
    if database:
        parts = urlsplit(database)
        environment |= {
            "DJANGO_DB": "default",
            "POSTGRE_NAME": parts.path[1:],
            "POSTGRE_USER": parts.username or "",
            "POSTGRE_PASSWORD": parts.password or "",
            "POSTGRE_HOST": parts.hostname or "",
            "POSTGRE_PORT": str(parts.port or 5432),
        }
    return environment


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
