"""Find each text's likeliest near-duplicate without comparing all pairs.

A signature is 64 one-byte MinHash values; two agree in about the share of places that is their
texts' similarity. Texts meet when they agree in one of 16 bands of four bytes, which at a
similarity of 0.7 happens 99 times in 100.
"""

from array import array
from collections.abc import Iterator
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from curation.health.similarity import shingles

HASHES = 64
LEAST_AGREEMENT = 32  # well under the threshold, as a signature only estimates
COMPARED_AT_ONCE = 2**16

Signatures = NDArray[np.uint8]
Positions = NDArray[np.intp]

_MULTIPLIERS = np.random.default_rng(0).integers(2**32, size=HASHES + 1, dtype=np.uint32) | 1


def sign(texts: list[str]) -> Signatures:
    pieces = [shingles(text) for text in texts]
    starts = np.cumsum([0, *map(len, pieces[:-1])])
    hashes = np.frombuffer(array("I", map(crc32, chain.from_iterable(pieces))), np.uint32)
    least = np.stack(
        [np.minimum.reduceat(hashes * multiplier, starts) for multiplier in _MULTIPLIERS[1:]],
        axis=1,
    )
    # A minimum's own top byte is mostly zero, so it is hashed once more.
    return np.asarray((least * _MULTIPLIERS[0]) >> 24, np.uint8)


class Matches:
    """For each text, the best partner that has been offered so far."""

    def __init__(self, signatures: Signatures) -> None:
        self._signatures = signatures
        self._partner = np.zeros(len(signatures), np.int32)
        self._agreement = np.zeros(len(signatures), np.uint8)

    def offer(self, texts: Positions, partners: Positions) -> None:
        for start in range(0, len(texts), COMPARED_AT_ONCE):
            ours, theirs = (side[start : start + COMPARED_AT_ONCE] for side in (texts, partners))
            agreement = (self._signatures[ours] == self._signatures[theirs]).sum(axis=1)
            better = agreement > self._agreement[ours]
            self._agreement[ours[better]] = agreement[better]
            self._partner[ours[better]] = theirs[better]

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """Each (partner, text) that is worth an exact comparison."""
        for text in np.flatnonzero(self._agreement >= LEAST_AGREEMENT):
            yield int(self._partner[text]), int(text)


def find_matches(signatures: Signatures, marked: NDArray[np.bool_]) -> tuple[Matches, Matches]:
    """Partners among all texts that come before, and for marked texts, among the others.

    A text is offered only the first text of its bucket and the nearest one before it, so a
    million copies of one template cost a million comparisons and not half a trillion.
    """
    anywhere, crossing = Matches(signatures), Matches(signatures)
    for band in signatures.view(np.uint32).T:
        order = np.lexsort((marked, band))  # in a bucket, marked texts come last
        keys = band[order]
        later = np.flatnonzero(keys[1:] == keys[:-1]) + 1
        texts, firsts = order[later], order[np.searchsorted(keys, keys[later])]
        for partners in (firsts, order[later - 1]):
            anywhere.offer(texts, partners)
            crosses = marked[texts] & ~marked[partners]
            crossing.offer(texts[crosses], partners[crosses])
    return anywhere, crossing
