"""From a snapshot to the examples that a run may learn from and is judged on."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from curation.text import comparable
from trainer.engine.protocol import Row
lazy from curation.health.leaks import near_held_out


@dataclass(frozen=True)
class Example:
    id: int
    input: str
    output: str
    alternatives: tuple[str, ...] = ()

    @property
    def accepted(self) -> tuple[str, ...]:
        return (self.output, *self.alternatives)

    def accepts(self, answer: str) -> bool:
        return comparable(answer) in map(comparable, self.accepted)


@dataclass(frozen=True)
class Splits:
    train: list[Example]
    validation: list[Example]
    test: list[Example]
    withheld: int  # training rows dropped because they would give a held-out answer away


def read_rows(snapshot: Path) -> list[Row]:
    with snapshot.open(newline="\n") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def split_rows(rows: list[Row], *, reverse: bool) -> Splits:
    """Orient the rows, and keep each input in one split: test beats validation beats train."""
    rows = sorted(rows, key=lambda row: (row["input"], row["output"], row["id"]))
    examples = [Example(r["id"], r["input"], r["output"], tuple(r["alternatives"])) for r in rows]
    if reverse:
        examples = _reversed(examples)

    kept: dict[str, list[Example]] = {}
    held_out: set[str] = set()
    for split in ("test", "validation", "train"):
        kept[split] = [
            example
            for example, row in zip(examples, rows, strict=True)
            if row["split"] == split and comparable(example.input) not in held_out
        ]
        held_out.update(comparable(example.input) for example in kept[split])
    withheld = sum(row["split"] == "train" for row in rows) - len(kept["train"])
    return Splits(kept["train"], kept["validation"], kept["test"], withheld)


def without_near_duplicates(splits: Splits) -> Splits:
    """A text that was posted twice with small changes is the same task, whichever split has it."""
    held_out = [example.input for example in (*splits.validation, *splits.test)]
    near = near_held_out([example.input for example in splits.train], held_out)
    if 2 * len(near) > len(splits.train):  # then they only share a template
        return splits
    train = [example for place, example in enumerate(splits.train) if place not in near]
    return replace(splits, train=train, withheld=splits.withheld + len(near))


def _reversed(examples: list[Example]) -> list[Example]:
    """Swap the sides. Any input that has an output is a right answer for that output."""
    inputs_of = defaultdict(list)
    for example in examples:
        for output in example.accepted:
            inputs_of[comparable(output)].append(example.input)
    shared = {output: tuple(inputs) for output, inputs in inputs_of.items()}
    return [
        replace(e, input=e.output, output=e.input, alternatives=shared[comparable(e.output)])
        for e in examples
    ]
