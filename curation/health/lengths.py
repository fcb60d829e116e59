"""Histograms of text length."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate, count
from typing import TypedDict

MOST_BINS = 16
COVERED_SHARE = 0.99  # the rest share a last bin, so that one huge text cannot flatten the chart


class Bin(TypedDict):
    label: str
    count: int


def histogram(lengths: Counter[int]) -> list[Bin]:
    """Bins of equal, round width, from how many texts have each length."""
    if not lengths:
        return []
    ordered = sorted(lengths)
    running = list(accumulate(lengths[length] for length in ordered))
    low, high = ordered[0], ordered[bisect_left(running, COVERED_SHARE * running[-1])]
    widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
    width = next(width for width in widths if high // width - low // width < MOST_BINS)
    end = (high // width + 1) * width
    counts: Counter[int] = Counter()
    for length, texts in lengths.items():
        counts[min(length - length % width, end)] += texts
    bins = [
        Bin(label=_label(start, width), count=counts[start])
        for start in range(low - low % width, end, width)
    ]
    return [*bins, Bin(label=f"{end:,}+", count=counts[end])] if counts[end] else bins


def _label(start: int, width: int) -> str:
    return f"{start:,}" if width == 1 else f"{start:,}–{start + width - 1:,}"
