"""Near-duplicate inputs: guessed from signatures in memory, confirmed from texts on disk."""

import heapq
from array import array
from collections.abc import Iterator
from sys import intern
from typing import IO, TypedDict

import numpy as np

from curation.health.minhash import HASHES, Matches, find_matches, sign
from curation.health.similarity import THRESHOLD, similarity

MOST_PAIRS = 200
SHOWN_LENGTH = 200
HELD_OUT = ("validation", "test")


class Side(TypedDict):
    id: int
    text: str
    split: str


class Pair(TypedDict):
    first: Side  # the training example, if only one of the two is
    second: Side
    similarity: float


class Pairs(TypedDict):
    total: int
    pairs: list[Pair]  # the most similar


class NearDuplicateFinder:
    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._ends = array("Q", [0])
        self._ids = array("q")
        self._splits: list[str] = []
        self._signatures = bytearray()

    def add(self, ids: list[int], texts: list[str], splits: list[str]) -> None:
        self._ids.extend(ids)
        self._splits.extend(map(intern, splits))
        self._signatures += sign(texts).tobytes()
        for text in texts:
            self._ends.append(self._ends[-1] + self._scratch.write(text.encode()))

    def find(self) -> tuple[Pairs, Pairs]:
        """All near-duplicates, and those that cross from training into a held-out split."""
        signatures = np.frombuffer(self._signatures, np.uint8).reshape(-1, HASHES)
        held_out = np.array([split in HELD_OUT for split in self._splits], np.bool_)
        anywhere, crossing = find_matches(signatures, held_out)
        return self._confirmed(anywhere), self._confirmed(crossing)

    def _confirmed(self, matches: Matches) -> Pairs:
        total = 0

        def similar() -> Iterator[tuple[float, int, int]]:
            nonlocal total
            for first, second in matches:
                if (share := similarity(self._text(first), self._text(second))) >= THRESHOLD:
                    total += 1
                    yield share, first, second

        pairs = [
            Pair(first=self._side(first), second=self._side(second), similarity=round(share, 3))
            for share, first, second in heapq.nlargest(MOST_PAIRS, similar(), lambda one: one[0])
        ]
        return Pairs(total=total, pairs=pairs)

    def _text(self, position: int) -> str:
        start = self._scratch.seek(self._ends[position])
        return self._scratch.read(self._ends[position + 1] - start).decode()

    def _side(self, position: int) -> Side:
        text = self._text(position)
        if len(text) > SHOWN_LENGTH:
            text = f"{text[: SHOWN_LENGTH - 1]}…"
        return Side(id=self._ids[position], text=text, split=self._splits[position])
