"""ROUGE F-measures over stemmed words, in any script."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex
lazy import snowballstemmer

from curation.text import comparable

MEASURES = ("rouge1", "rouge2", "rougeL")

# Scripts that are written without spaces count by the character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.V1)


def rouge(answer: str, references: Iterable[str]) -> dict[str, float]:
    """Each measure against the reference that suits it best."""
    ours = words(answer)
    scores = [
        (_ngram_f(ours, theirs, 1), _ngram_f(ours, theirs, 2), _subsequence_f(ours, theirs))
        for theirs in map(words, references)
    ]
    return dict(zip(MEASURES, map(max, zip(*scores, strict=True)), strict=True))


def words(text: str) -> list[str]:
    return [_stem(word) for word in _WORD.findall(comparable(text).lower())]


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("porter").stemWord(word)) if len(word) > 3 else word


def _ngram_f(ours: Sequence[str], theirs: Sequence[str], n: int) -> float:
    a, b = (Counter(zip(*(w[i:] for i in range(n)), strict=False)) for w in (ours, theirs))
    return 2 * (a & b).total() / max(1, a.total() + b.total())


def _subsequence_f(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """By the longest common subsequence, with one row of its table held in the bits of an int."""
    places: dict[str, int] = {}
    for place, word in enumerate(theirs):
        places[word] = places.get(word, 0) | 1 << place
    row = full = (1 << len(theirs)) - 1
    for word in ours:
        matches = row & places.get(word, 0)
        row = ((row + matches) | (row - matches)) & full
    return 2 * (len(theirs) - row.bit_count()) / max(1, len(ours) + len(theirs))
