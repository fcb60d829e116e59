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
    effort: str
    train: list[Record]
    validation: list[Record]
    test: list[Record]

    @property
    def truth(self) -> dict[str, str]:
        return {row["input"]: row["output"] for row in (*self.train, *self.validation)}

    def shuffled(self, seed: int) -> list[Record]:
        return [dict(row) for row in random.Random(seed).sample(self.train, len(self.train))]


def load(source: str, effort: str, *, develop: bool) -> Known:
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
    if develop:
        test = [row | {"split": "test"} for row in validation[VALIDATION:]]
    return Known(Path(source).stem, effort, train, validation[:VALIDATION], test)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sets", nargs="+", help="`roman`, or a file with a `split` column")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--effort", default="quick", help="of every run")
    parser.add_argument(
        "--develop", action="store_true", help="spare validation rows stand in for the test split"
    )
    return parser


def sets_of(options: argparse.Namespace) -> list[Known]:
    return [load(source, options.effort, develop=options.develop) for source in options.sets]
