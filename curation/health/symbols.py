"""Symbols that occur too seldom to be learnt: typing slips, look-alikes, invisible marks."""

import sys
import unicodedata
from collections import defaultdict
from typing import TypedDict

import numpy as np

MOST_OCCURRENCES = 3
TEXTS_PER_OCCURRENCE = 20  # among a handful of texts, every symbol would be rare
CONTROL_NAMES = {"\t": "TAB", "\n": "LINE FEED", "\r": "CARRIAGE RETURN"}


class RareSymbol(TypedDict):
    symbol: str
    code: str
    name: str
    side: str
    count: int
    examples: list[int]


class SymbolCounter:
    """Counts the symbols of one side, inputs or outputs, a batch at a time."""

    def __init__(self, side: str) -> None:
        self._side = side
        self._texts = 0
        self._counts = np.zeros(sys.maxunicode + 1, np.int64)
        self._examples: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, ids: list[int], texts: list[str]) -> None:
        codes = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
        counts = np.bincount(codes)
        self._counts[: len(counts)] += counts
        self._texts += len(texts)
        places = np.flatnonzero(self._counts[codes] <= MOST_OCCURRENCES)
        owners = np.searchsorted(np.cumsum([len(text) for text in texts]), places, side="right")
        for code, owner in zip(codes[places].tolist(), owners.tolist(), strict=True):
            self._examples[code].append(ids[owner])

    def rare(self) -> list[RareSymbol]:
        most = min(MOST_OCCURRENCES, self._texts // TEXTS_PER_OCCURRENCE)
        return [
            RareSymbol(
                symbol=chr(code),
                code=f"U+{code:04X}",
                name=unicodedata.name(chr(code), CONTROL_NAMES.get(chr(code), "UNNAMED")),
                side=self._side,
                count=len(ids),
                examples=list(dict.fromkeys(ids)),
            )
            for code, ids in self._examples.items()
            if self._counts[code] <= most
        ]
