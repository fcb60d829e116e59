"""A folder that `datasets.load_dataset` opens: a Parquet file for each split, and a data card."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

lazy import yaml

from curation.formats.records import ExportRow, FileError
lazy from curation.formats.parquet_writer import ParquetWriter

SPLITS = ("train", "validation", "test")
COLUMNS = """\
| Column | Holds |
|---|---|
| `input` | the input, exactly as given |
| `output` | its accepted output, or null if there is none yet |
| `alternatives` | further accepted outputs |
| `split` | `train`, `validation` or `test` |
| `metadata` | a JSON object as text, or nothing |
| `contributor` | who wrote the output, or nothing |"""


@dataclass(frozen=True)
class Card:
    name: str
    kind: str
    licence: str
    guidelines: str
    provenance: list[str]
    accuracy: list[str]
    snapshot: str


def write_folder(folder: Path, rows: Iterable[ExportRow], card: Card) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileError(f"{folder} already holds something. Name a new or empty folder.")
    (folder / "data").mkdir(parents=True)
    sizes: Counter[str] = Counter()
    answered: Counter[str] = Counter()
    writers: dict[str, ParquetWriter] = {}
    with ExitStack() as stack:
        for row in rows:
            split = row.split or "train"
            if split not in writers:  # `datasets` cannot open a split without rows
                file = stack.enter_context((folder / _data_file(split)).open("wb"))
                writers[split] = stack.enter_context(closing(ParquetWriter(file)))
            writers[split].add(row)
            sizes[split] += 1
            answered[split] += row.output is not None
    counts = {split: (sizes[split], answered[split]) for split in SPLITS if sizes[split]}
    text = f"---\n{_front_matter(card, counts)}---\n\n{_body(card, counts)}\n"
    (folder / "README.md").write_text(text)


def _data_file(split: str) -> str:
    return f"data/{split}.parquet"


def _front_matter(card: Card, splits: Iterable[str]) -> str:
    facts: dict[str, object] = {
        "pretty_name": _one_line(card.name),
        "tags": ["teachset", card.kind],
    }
    if card.licence:
        # The Hub takes an identifier such as cc-by-4.0; the body has the licence in full.
        identifier = re.sub(r"\s+", "-", card.licence.strip().lower())
        known = re.fullmatch(r"mit|(cc|apache|bsd|gpl|odc|odbl|cdla)[a-z0-9.-]*", identifier)
        facts["license"] = identifier if known else "other"
    files = [{"split": split, "path": _data_file(split)} for split in splits]
    facts["configs"] = [{"config_name": "default", "data_files": files}]
    return yaml.safe_dump(facts, allow_unicode=True, sort_keys=False)


def _body(card: Card, counts: dict[str, tuple[int, int]]) -> str:
    table = ["| Split | Examples | With an output |", "|---|---:|---:|"]
    table += [
        f"| {split} | {size:,} | {answered:,} |" for split, (size, answered) in counts.items()
    ]
    sections = {
        "Splits": "\n".join(table),
        "Columns": COLUMNS,
        "Licence": card.licence or "Not stated.",
        "Provenance": _bullets(card.provenance),
        "Accuracy": _bullets(card.accuracy) or "Not measured.",
        "Guidelines given to contributors": card.guidelines,
    }
    version = f" Snapshot: {_one_line(card.snapshot)}." if card.snapshot else ""
    return "\n\n".join(
        [
            f"# {_one_line(card.name)}",
            f"A dataset of {card.kind}, exported from Teachset.{version}",
            *(f"## {title}\n\n{text}" for title, text in sections.items() if text),
        ]
    )


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {_one_line(line)}" for line in lines)


def _one_line(text: str) -> str:
    return " ".join(text.split())
