"""What it means for two inputs to be near-duplicates."""

import re
import unicodedata
from itertools import pairwise

THRESHOLD = 0.7
LONG_TEXT_WORDS = 12

# Brackets, operators and marks before a digit stay: they tell 3.14 from 31.4, and 1+2 from 1-2.
_PUNCTUATION = re.compile(r"""[.,;:!?](?!\d)|["'“”‘’«»„¡¿。、]""")
# Thai, Lao, Burmese, Khmer, kana and Han are written without spaces.
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff])")


def shingles(text: str) -> list[bytes]:
    """A long text's pairs of neighbouring words; a short text, where each word counts, whole."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if not text.isascii():
        text = " ".join(_UNSPACED.split(text))
    words = _PUNCTUATION.sub(" ", text).encode().split()
    if len(words) < LONG_TEXT_WORDS:
        return [b" ".join(words) or text.encode()]
    return list(map(b" ".join, pairwise(words)))


def similarity(first: str, second: str) -> float:
    """The share of their shingles that two texts have in common (Jaccard)."""
    ours, theirs = set(shingles(first)), set(shingles(second))
    return len(ours & theirs) / len(ours | theirs)
