"""A throwaway Teachset, driven through its commands as a user would."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MANAGE = Path(__file__).parents[2] / "manage.py"

Record = dict[str, Any]  # `input`, `output` and `split`


@dataclass(frozen=True)
class Finished:
    stdout: str
    seconds: float
    cpu_seconds: float  # of the command and its children
    megabytes: float  # the peak of its largest process

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s, {self.cpu_seconds:.0f} CPU s, {self.megabytes:.0f} MB"


def timed(command: Sequence[str | Path], environment: Mapping[str, str]) -> Finished:
    started = time.monotonic()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, stdout=out, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.monotonic() - started
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read()[-2000:]}")
        return Finished(
            out.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        )


class Site:
    """It holds one dataset."""

    def __init__(self, home: Path) -> None:
        self.home = home

    def command(self, name: str, *arguments: str | Path) -> Finished:
        environment = {
            k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")
        }
        environment["TEACHSET_HOME"] = str(self.home)
        return timed([sys.executable, MANAGE, name, "benchmark", *arguments], environment)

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
