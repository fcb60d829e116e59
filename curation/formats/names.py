"""What people call their columns and splits."""

import re
import unicodedata
from collections.abc import Container, Iterable

# Each usual name of an input, with the names that usually go with it.
PARTNERS = {
    "input": {"output", "target", "label", "answer", "response", "expected", "expected output"},
    "inputs": {"outputs", "targets", "labels"},
    "input text": {"output text", "target text"},
    "source": {"target", "translation"},
    "source text": {"target text"},
    "src": {"tgt", "trg"},
    "prompt": {"completion", "response"},
    "question": {"answer", "answers"},
    "instruction": {"output", "response"},
    "text": {"label", "labels", "summary"},
    "article": {"summary", "highlights"},
    "document": {"summary"},
    "original": {"rewrite", "rewritten"},
}
INPUTS = frozenset(PARTNERS)
OUTPUTS = frozenset(name for names in PARTNERS.values() for name in names)
NEVER_OUTPUTS = frozenset({"id", "url", "file", "source", "group", "metadata", "meta", "tags"})

SPLITS = {
    "train": "train",
    "training": "train",
    "validation": "validation",
    "valid": "validation",
    "val": "validation",
    "dev": "validation",
    "development": "validation",
    "test": "test",
    "testing": "test",
}


def plain(name: str) -> str:
    """The name without case, punctuation or a remark in brackets: "Input_Text (en):"."""
    name = unicodedata.normalize("NFKC", name).partition("(")[0].casefold()
    return " ".join(re.findall(r"[^\W_]+", name))


def called(columns: Iterable[str], names: Container[str]) -> list[str]:
    return [column for column in columns if plain(column) in names]


def numbered(position: int) -> str:
    """The name of a column that has none, counted from 1."""
    return f"column {position}"


def listed(names: list[str], most: int = 8) -> str:
    shown = ", ".join(f'"{name[:40]}"' for name in names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown
