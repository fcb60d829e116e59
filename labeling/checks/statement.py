import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from labeling.checks.asides import without_asides
from labeling.checks.constraints import Limit, find_constraints
from labeling.checks.numbers import WORDS
from labeling.checks.tokens import SIGNS, Kind, Token, read_tokens
from labeling.checks.warning import Span

COMPARING = (
    *("most", "least", "than", "up", "from", "between", "range", "within", "exceed", "exceeds"),
    *("exceeding", "max", "maximum", "min", "minimum", "under", "below", "over", "above", "limit"),
    *("less", "more", "fewer", "distinct", "different", "differ"),
)


class Statement:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = list(read_tokens(text))
        self.constraints = list(find_constraints(text, self.tokens))
        self.limits = {limit for each in self.constraints for limit in each.limits}

    def of_kind(self, kind: Kind) -> Iterator[Token]:
        return (token for token in self.tokens if token.kind == kind)

    def plainly(self, span: Span) -> str:
        """That stretch for a message, which is not typeset."""
        text = re.sub(r"[$`]|\\[,;!]|\\left|\\right", "", self.text[slice(*span)])
        text = re.sub(
            r"\\[a-z]+", lambda tex: SIGNS[tex[0]][1] if tex[0] in SIGNS else tex[0], text
        )
        return re.sub(r"\{(\w+)\}", r"\1", text)

    @cached_property
    def mentions(self) -> set[str]:
        written = {reading for token in self.tokens for reading in _readings(token)}
        return written | {value for limit in self.limits for value in limit.operands}

    def says_in_words(self, limit: Limit) -> bool:
        """As in "n is at most 100": a sentence has both sides and a word that compares."""
        first, *others = (self._sentences.get(value, set()) for value in limit.operands)
        return not first.intersection(*others).isdisjoint(self._comparing)

    @cached_property
    def _comparing(self) -> set[int]:
        return {sentence for word in COMPARING for sentence in self._sentences.get(word, ())}

    @cached_property
    def _sentences(self) -> dict[str, set[int]]:
        """The sentences in which each name and number stands outside an inequality."""
        taken = {place for each in self.constraints for place in range(*each.span)}
        sentences, sentence = defaultdict(set), 0
        for token in self.tokens:
            sentence += token.kind == Kind.STOP
            if token.start not in taken:
                for reading in _readings(token):
                    sentences[reading].add(sentence)
        return sentences


@lru_cache(maxsize=16)  # it stays the same while someone types
def read_original(text: str) -> Statement:
    return Statement(without_asides(text))


def _readings(token: Token) -> tuple[str, ...]:
    value = token.value.lower()
    return (value, str(WORDS[value])) if value in WORDS else (value, *token.parts)
