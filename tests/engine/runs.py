"""Toy datasets, and runs on them: in this process, or as the platform starts them."""

import io
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from benchmarks.engine.roman import numeral
from trainer.engine import protocol
from trainer.engine.events import Reporter
from trainer.engine.protocol import Row, Settings
from trainer.engine.run import run

ROOT = Path(__file__).parents[2]


def rows_of(pairs: Iterable[tuple[str, str]], validation: int = 0, test: int = 0) -> list[Row]:
    """The first pairs are held out."""
    splits = ["validation"] * validation + ["test"] * test
    return [
        Row(id=i, input=a, output=b, alternatives=[], split=[*splits[i:], "train"][0])
        for i, (a, b) in enumerate(pairs)
    ]


def numerals(count: int) -> list[tuple[str, str]]:
    return [(str(n), numeral(n)) for n in random.Random(0).sample(range(1, 4000), count)]


def nonsense(count: int, shortest: int = 3, longest: int = 7) -> list[str]:
    rng = random.Random(0)
    sizes = (rng.randint(shortest, longest) for _ in range(2 * count))
    return [*dict.fromkeys("".join(rng.choices("abcdefghijklmnop", k=k)) for k in sizes)][:count]


def prepare(folder: Path, rows: list[Row], **settings: Any) -> Path:
    folder.mkdir(exist_ok=True)
    chosen = Settings(**{"effort": "quick", "device": "cpu"} | settings)
    (folder / protocol.SETTINGS).write_text(json.dumps(asdict(chosen)))
    (folder / protocol.SNAPSHOT).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


@dataclass
class Outcome:
    folder: Path
    events: list[dict[str, Any]]

    @property
    def result(self) -> dict[str, Any]:
        return self.lines(protocol.RESULT)[0]

    @property
    def scores(self) -> dict[int, dict[str, Any]]:
        return {score["id"]: score for score in self.lines(protocol.SCORES)}

    def lines(self, name: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in (self.folder / name).read_text().splitlines()]

    def of_kind(self, kind: str) -> list[dict[str, Any]]:
        return [event for event in self.events if event["event"] == kind]


def train(folder: Path, rows: list[Row], **settings: Any) -> Outcome:
    stream = io.StringIO()
    run(prepare(folder, rows, **settings), Reporter(stream))
    return Outcome(folder, [json.loads(line) for line in stream.getvalue().splitlines()])


def start(folder: Path) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "trainer.engine", folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )
