"""A dataset whose right answers are known: one fixed held-out set, and a pool to label."""

import argparse
import random
from dataclasses import dataclass
from pathlib import Path

from benchmarks.engine.roman import numeral
from benchmarks.engine.site import Record
from benchmarks.engine.wrong_labels import read

VALIDATION = 200


@dataclass(frozen=True)
class Known:
    name: str
    train: list[Record]
    validation: list[Record]
    test: list[Record]

    @property
    def truth(self) -> dict[str, str]:
        return {row["input"]: row["output"] for row in (*self.train, *self.validation)}

    def shuffled(self, seed: int) -> list[Record]:
        return [dict(row) for row in random.Random(seed).sample(self.train, len(self.train))]


def load(source: str) -> Known:
    if source == "roman":
        numbers = random.Random("fixed").sample(range(1, 4000), 3999)
        splits = ["test"] * 1000 + ["validation"] * 600 + ["train"] * 2399
        rows = [
            {"input": str(number), "output": numeral(number), "split": split}
            for number, split in zip(numbers, splits, strict=True)
        ]
    else:
        rows = list({row["input"]: row for row in read(Path(source))}.values())
    train, validation, test = (
        [row for row in rows if row["split"] == split] for split in ("train", "validation", "test")
    )
    random.Random(0).shuffle(validation)
    return Known(Path(source).stem, train, validation[:VALIDATION], test)


def arguments(description: str | None, seeds: list[int]) -> tuple[list[Known], list[int]]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sets", nargs="+", help="`roman`, or a file with a `split` column")
    parser.add_argument("--seeds", nargs="+", type=int, default=seeds)
    given = parser.parse_args()
    return [load(source) for source in given.sets], given.seeds
