"""Works out what the symbols of a dataset are, and turns text into them and back."""

import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import regex

PAD, END, UNKNOWN = 0, 1, 2
RESERVED = 3

WORD_SHARE = 0.01  # a word in this share of the examples, and at least this often, is one symbol
WORD_COUNT = 8
NOVEL_SHARE = 0.05  # tokens are symbols if at most this share of the texts has a one-off token
MOST_NUMBERS = 12  # more different numbers than this have to be read digit by digit

_PIECE = regex.compile(r"[\p{L}\p{M}\p{N}]+|.", regex.DOTALL)


@dataclass(frozen=True)
class Script:
    """How one side of the examples is written."""

    spaced: bool  # tokens between single spaces, such as phonemes; otherwise characters
    decomposed: bool  # accents and the parts of Hangul syllables are symbols of their own
    words: Sequence[str]  # that are one symbol among the characters, such as tags

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(self.words)

    def split(self, text: str) -> list[str]:
        text = self._normal(text)
        if self.spaced:
            return text.split(" ") if text else []
        pieces = _PIECE.findall(text)
        return [s for piece in pieces for s in ([piece] if piece in self._words else piece)]

    def join(self, symbols: Sequence[str]) -> str:
        text = (" " if self.spaced else "").join(symbols)
        return unicodedata.normalize("NFC", text) if self.decomposed else text

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The characters of `text` that each symbol comes from."""
        ends = list(accumulate(len(self._normal(character)) for character in text))
        spans, start = [], 0
        for symbol in self.split(text):
            first = bisect_right(ends, start)
            last = bisect_right(ends, start + len(symbol) - 1) + 1
            spans.append((first, last if symbol else first))
            start += len(symbol) + self.spaced
        return spans

    def _normal(self, text: str) -> str:
        return unicodedata.normalize("NFD", text) if self.decomposed else text


def infer_scripts(inputs: Sequence[str], outputs: Sequence[str]) -> tuple[Script, Script]:
    # Both sides share their words, or one could not be copied to the other.
    words = sorted(_frequent_words(inputs) | _frequent_words(outputs))
    recomposable = all(unicodedata.is_normalized("NFC", text) for text in outputs)
    return Script(_is_spaced(inputs), True, words), Script(_is_spaced(outputs), recomposable, words)


def _is_spaced(texts: Sequence[str]) -> bool:
    split = [text.split(" ") for text in texts]
    counts = Counter(token for tokens in split for token in tokens)
    if counts.total() < 1.5 * len(texts):
        return False
    if sum(bool(regex.search(r"\d\d", token)) for token in counts) > MOST_NUMBERS:
        return False
    # A small sample of phonemes has many one-offs too, but they are short.
    novel = sum(any(counts[t] == 1 and len(t) > 3 for t in tokens) for tokens in split)
    return novel <= NOVEL_SHARE * len(texts)


def _frequent_words(texts: Sequence[str]) -> set[str]:
    counts = Counter(
        piece
        for text in set(texts)
        for piece in set(_PIECE.findall(unicodedata.normalize("NFD", text)))
        if len(piece) > 1 and not piece[0].isdigit()
    )
    fewest = max(WORD_COUNT, WORD_SHARE * len(texts))
    return {word for word, count in counts.items() if count >= fewest}


@dataclass(frozen=True)
class Vocabulary:
    """Ids: the reserved ones, the symbols of outputs, then those seen only in inputs.

    A symbol never seen in training gets an id past the end, valid for that one example. The
    network reads it as UNKNOWN, and can write it only by copying.
    """

    symbols: Sequence[str]
    writable: int  # ids below this can be written without copying

    @classmethod
    def of(cls, inputs: Sequence[list[str]], outputs: Sequence[list[str]]) -> Vocabulary:
        written = {symbol for symbols in outputs for symbol in symbols}
        read = {symbol for symbols in inputs for symbol in symbols}
        return cls(sorted(written) + sorted(read - written), RESERVED + len(written))

    def __len__(self) -> int:
        return RESERVED + len(self.symbols)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {symbol: RESERVED + place for place, symbol in enumerate(self.symbols)}

    def unseen(self, symbols: Sequence[str]) -> list[str]:
        return [symbol for symbol in dict.fromkeys(symbols) if symbol not in self._ids]

    def encode(self, symbols: Sequence[str], unseen: Sequence[str]) -> list[int]:
        extra = {symbol: len(self) + place for place, symbol in enumerate(unseen)}
        return [self._ids.get(symbol) or extra.get(symbol, UNKNOWN) for symbol in symbols]

    def decode(self, ids: Sequence[int], unseen: Sequence[str]) -> list[str]:
        size = len(self)
        return [self.symbols[i - RESERVED] if i < size else unseen[i - size] for i in ids]
