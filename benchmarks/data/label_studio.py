"""A fresh Label Studio to measure, with one project for typing an output."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import requests

from benchmarks.data import sites

LAYOUT = '<View><Text name="text" value="$input"/><TextArea name="out" toName="text"/></View>'
EMAIL, PASSWORD = "owner@example.com", "benchmark-password"


@dataclass
class LabelStudio:
    folder: Path
    address: str
    owner: requests.Session
    project: int


@contextmanager
def started(program: str, postgres: str) -> Iterator[LabelStudio]:
    port = sites.free_port()
    address = f"http://127.0.0.1:{port}"
    command = [
        *(program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)),
        *("--username", EMAIL, "--password", PASSWORD),
        *("--user-token", "benchmark", "--enable-legacy-api-token"),
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        sites.fresh_database(postgres) as database,
        sites.serving(command, _environment(folder, database), f"{address}/api/version"),
    ):
        owner = sites.checked_session(Authorization="Token benchmark")
        details = {"title": "pairs", "label_config": LAYOUT}
        project = owner.post(f"{address}/api/projects/", json=details).json()["id"]
        yield LabelStudio(Path(folder), address, owner, project)


def annotation(output: str) -> dict[str, object]:
    answer = {"from_name": "out", "to_name": "text", "type": "textarea"}
    return {"result": [{**answer, "value": {"text": [output]}}]}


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
