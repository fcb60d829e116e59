"""A throwaway Teachset, driven through its commands as a user would."""

import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.commands import MANAGE, Finished, timed

Record = dict[str, Any]  # `input`, `output` and `split`


class Site:
    """It holds one dataset."""

    def __init__(self, home: Path) -> None:
        self.home = home

    def command(self, name: str, *arguments: str | Path) -> Finished:
        environment = {
            k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")
        }
        environment["TEACHSET_HOME"] = str(self.home)
        return timed([*MANAGE, name, "benchmark", *arguments], environment)

    def add(self, records: Sequence[Record], *options: str) -> None:
        file = self.home / "examples.jsonl"
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        self.command("import", file, *options)

    def train(self, *options: str) -> tuple[dict[str, Any], Finished]:
        finished = self.command("train", "--json", *options)
        return json.loads(finished.stdout), finished

    def suspects(self) -> list[Record]:
        """Every training example, the least believable first."""
        lines = self.command("suspects", "--limit", "1000000", "--json").stdout
        return [json.loads(line) for line in lines.split("\n") if line]


@contextmanager
def fresh_site() -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as home:
        yield Site(Path(home))
