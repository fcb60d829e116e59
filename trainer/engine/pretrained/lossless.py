"""Makes any tokenizer give back exactly the text that it was given.

T5's drops `\\`, `{`, `^`, `<` and line breaks. Here, what a tokenizer would change is written with
ids borrowed from the rare end of its vocabulary: one for each such character of the training
data, and sixteen hexadecimal digits for any other. A pretrained model can already copy those ids,
which it could not do with new ones.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from trainer.engine.errors import EngineError

HEX_DIGITS = 16
MOST_CHARACTERS = 500


class Token(NamedTuple):
    id: int
    start: int
    end: int


class LosslessTokenizer:
    def __init__(self, native: Any, borrowed: Sequence[int], characters: Sequence[str]) -> None:
        """`borrowed` holds the ids of the hexadecimal digits, then those of `characters`."""
        self.native, self.borrowed, self.characters = native, borrowed, characters
        self._id_of = dict(zip(characters, borrowed[HEX_DIGITS:], strict=True))
        self._hex_of = {id: f"{digit:x}" for digit, id in enumerate(borrowed[:HEX_DIGITS])}
        self._hex_of |= {id: _hex(character) for character, id in self._id_of.items()}
        self._special = frozenset(native.all_special_ids)
        self._off_limits = self._special | frozenset(borrowed)
        self._survives: dict[str, bool] = {}

    @classmethod
    def fit(cls, native: Any, texts: Sequence[str]) -> LosslessTokenizer:
        plain = cls(native, [], [])
        counts = Counter(character for text in texts for character in text)
        lost = sorted((c for c in counts if not plain._keeps(c)), key=lambda c: (-counts[c], c))
        used = {id for text in texts for id in plain._native_ids(text)} | plain._special
        unused = [id for id in reversed(range(native.vocab_size)) if id not in used]
        # A single character may yet turn up in an input; a whole rare word can be spelled out.
        words = (id for id in unused if len(native.convert_ids_to_tokens(id)) > 3)
        spare = [*dict.fromkeys([*islice(words, HEX_DIGITS + MOST_CHARACTERS), *unused])]
        if len(spare) < HEX_DIGITS:
            raise EngineError("This model's vocabulary is too small to write these examples.")
        characters = [" ", *(c for c in lost if c != " ")]
        characters = characters[: min(MOST_CHARACTERS, len(spare) - HEX_DIGITS)]
        return cls(native, spare[: HEX_DIGITS + len(characters)], characters)

    def encode(self, text: str) -> list[int]:
        return [token.id for token in self.tokens(text)]

    def tokens(self, text: str) -> list[Token]:
        return list(self._tokens(text, 0, len(text)))

    def decode(self, ids: Sequence[int]) -> str:
        parts = []
        ordinary = (id for id in ids if id not in self._special and id < len(self.native))
        for escaped, run in groupby(ordinary, self._hex_of.__contains__):
            if escaped:
                digits = "".join(self._hex_of[id] for id in run)
                parts.append(bytes.fromhex(digits[: len(digits) // 2 * 2]).decode(errors="replace"))
            else:
                parts.append(self._native_text(list(run)))
        return "".join(parts)

    def _tokens(self, text: str, start: int, end: int) -> Iterator[Token]:
        """Stretches that are proved to survive, with at least one escape between any two."""
        if start == end:
            return
        if (intact := self._intact(text[start:end])) is not None:
            yield from (Token(id, start + first, start + last) for id, first, last in intact)
            return
        for cut in self._cuts(text, start, end):
            yield from self._tokens(text, start, cut)
            yield from (Token(id, cut, cut + 1) for id in self._escape(text[cut]))
            start = cut + 1
        yield from self._tokens(text, start, end)

    def _cuts(self, text: str, start: int, end: int) -> list[int]:
        """The likeliest culprits: lost characters, then odd spaces, then whatever halves it."""
        places = range(start, end)
        spaces = [i for i in places if text[i] == " "]
        return (
            [i for i in places if not self._keeps(text[i])]
            or [i for i in spaces if i in (start, end - 1) or text[i + 1] == " "]
            or [spaces[len(spaces) // 2] if spaces else (start + end) // 2]
        )

    def _escape(self, character: str) -> list[int]:
        if character in self._id_of:
            return [self._id_of[character]]
        return [self.borrowed[int(digit, 16)] for digit in _hex(character)]

    def _keeps(self, character: str) -> bool:
        if character not in self._survives:
            self._survives[character] = self._intact(f"a{character}a") is not None
        return self._survives[character]

    def _intact(self, text: str) -> list[Token] | None:
        has_offsets = self.native.is_fast
        encoded = self.native(
            text, add_special_tokens=False, return_offsets_mapping=has_offsets, verbose=False
        )
        ids = encoded["input_ids"]
        if not self._off_limits.isdisjoint(ids) or self._native_text(ids) != text:
            return None
        spans = encoded["offset_mapping"] if has_offsets else [(0, len(text))] * len(ids)
        return [Token(id, *span) for id, span in zip(ids, spans, strict=True)]

    def _native_ids(self, text: str) -> list[int]:
        return list(self.native(text, add_special_tokens=False, verbose=False)["input_ids"])

    def _native_text(self, ids: list[int]) -> str:
        return str(self.native.decode(ids, clean_up_tokenization_spaces=False))


def _hex(character: str) -> str:
    return character.encode().hex()
