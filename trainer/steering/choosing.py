"""Which inputs would teach the most, and how they share a queue with those left to chance."""

import heapq
import math
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

LONGEST_GRAM = 3
CHARACTERS_READ = 300  # of each input
LEFT_TO_LEARN = 0.5  # of an n-gram, after each example that has it
LEAST_DOUBT = 0.001


def most_informative(
    inputs: Mapping[int, str], doubts: Mapping[int, float], labelled: Iterable[str]
) -> Iterator[int]:
    """Greedily: the model's doubt of an input, times what its character n-grams would add.

    An n-gram is worth more the more inputs share it, and less with each input that is labelled or
    chosen before. So the chosen are unlike each other, and an oddity that shares nothing is last.
    """
    grams = {key: _grams(text) for key, text in inputs.items()}
    shared = Counter(gram for each in grams.values() for gram in each)
    worth = {gram: math.sqrt(times - 1) for gram, times in shared.items()}

    def cover(covered: Iterable[str]) -> None:
        for gram in covered:
            if gram in worth:
                worth[gram] *= LEFT_TO_LEARN

    def place(key: int) -> tuple[float, int]:
        doubt = doubts.get(key, 1) + LEAST_DOUBT
        return -doubt * math.fsum(worth[gram] for gram in grams[key]), key

    for text in labelled:
        cover(_grams(text))
    heap = sorted(map(place, inputs))
    while heap:
        _, key = heapq.heappop(heap)
        if heap and (fresh := place(key)) > heap[0]:  # a gain only falls, so the rest can wait
            heapq.heappush(heap, fresh)
        else:
            cover(grams[key])
            yield key


def mixed(main: Iterable[int], others: Iterable[int], share: float) -> Iterator[int]:
    """Each key once, with `others` evenly in that share of the places while both last."""
    sources, seen = (iter(main), iter(others)), set()
    for place in count():
        turn = math.floor((place + 1) * share + 0.5) - math.floor(place * share + 0.5)
        unseen = (key for side in (turn, 1 - turn) for key in sources[side] if key not in seen)
        if (key := next(unseen, None)) is None:
            return
        seen.add(key)
        yield key


def _grams(text: str) -> tuple[str, ...]:
    # Taken apart as the model reads them: accents, and Hangul syllables.
    text = f"\2{unicodedata.normalize('NFD', text[:CHARACTERS_READ])}\3"
    sizes = range(1, LONGEST_GRAM + 1)
    grams = {text[at : at + size] for size in sizes for at in range(len(text) - size + 1)}
    return tuple(map(sys.intern, grams))  # or thousands of long inputs take hundreds of MB
