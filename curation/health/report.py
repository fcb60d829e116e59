"""The health report, from one pass over a dataset's examples."""

from collections import Counter
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import TypedDict

from curation.health.lengths import Bin, histogram
from curation.health.near_duplicates import NearDuplicateFinder, Pairs
from curation.health.symbols import RareSymbol, SymbolCounter
from curation.portions import portions

SPLITS = ("train", "validation", "test")
MOST_SYMBOLS = 100
BATCH_ROWS = 4_096
BATCH_CHARACTERS = 2**19

Row = tuple[int, str, str | None, str]  # example id, input, output, split


class Size(TypedDict):
    split: str
    examples: int
    answered: int


class Report(TypedDict):
    sizes: list[Size]
    input_lengths: list[Bin]
    output_lengths: list[Bin]
    rare_symbol_total: int
    rare_symbols: list[RareSymbol]  # the rarest
    near_duplicates: Pairs
    leaks: Pairs  # near-duplicates that cross from training into validation or test


class _Side:
    """What is counted of inputs and of outputs alike."""

    def __init__(self, name: str) -> None:
        self.splits: Counter[str] = Counter()
        self.lengths: Counter[int] = Counter()
        self.symbols = SymbolCounter(name)

    def add(self, ids: list[int], texts: list[str], splits: list[str]) -> None:
        self.splits.update(splits)
        self.lengths.update(map(len, texts))
        self.symbols.add(ids, texts)


def examine(rows: Iterable[Row]) -> Report:
    inputs, outputs = _Side("input"), _Side("output")
    with TemporaryFile() as scratch:
        finder = NearDuplicateFinder(scratch)
        for batch in portions(rows, _length, enough=BATCH_CHARACTERS, most_items=BATCH_ROWS):
            asked = _columns([(id_, text, split) for id_, text, _, split in batch])
            inputs.add(*asked)
            finder.add(*asked)
            outputs.add(
                *_columns([(id_, text, split) for id_, _, text, split in batch if text is not None])
            )
        near_duplicates, leaks = finder.find()
    rare = inputs.symbols.rare() + outputs.symbols.rare()
    return Report(
        sizes=[
            Size(split=split, examples=inputs.splits[split], answered=outputs.splits[split])
            for split in SPLITS
        ],
        input_lengths=histogram(inputs.lengths),
        output_lengths=histogram(outputs.lengths),
        rare_symbol_total=len(rare),
        rare_symbols=sorted(rare, key=lambda one: (one["count"], one["symbol"]))[:MOST_SYMBOLS],
        near_duplicates=near_duplicates,
        leaks=leaks,
    )


def _length(row: Row) -> int:
    return len(row[1]) + len(row[2] or "")


def _columns(rows: list[tuple[int, str, str]]) -> tuple[list[int], list[str], list[str]]:
    return [row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows]
