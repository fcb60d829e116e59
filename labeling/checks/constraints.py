"""Inequalities, taken apart: 1 ≤ k ≤ n ≤ 100 says as much as k ≥ 1, n ≥ k and n < 101."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from labeling.checks.numbers import plus
from labeling.checks.tokens import INDICES, Kind, Token
from labeling.checks.warning import Span

Term = tuple[str, ...]  # the values of its tokens

# Over the letters of `Kind`. Only variables share a side, as in 1 ≤ n, m ≤ 100.
_TERM = r"m?[nvw](?:[om][nvw]|(?<=n)v){0,8}"
_LIST = rf"v(?:kxkv|kv){{1,8}}(?=c)|{_TERM}"
_CHAIN = re.compile(rf"(?:{_LIST})(?:cs?(?:{_LIST})){{1,8}}")
_MIRRORED = {"≥": "≤", ">": "<"}


@dataclass(frozen=True)
class Limit:
    low: Term
    sign: str
    high: Term

    def __str__(self) -> str:
        return "".join([*self.low, self.sign, *self.high])

    @property
    def operands(self) -> list[str]:
        return [value for value in self.low + self.high if value[0].isalnum()]

    @property
    def goes_without_saying(self) -> bool:
        is_on_an_index = any((index,) in (self.low, self.high) for index in INDICES)
        return is_on_an_index or (self.sign == "≤" and self.low in [("0",), ("1",)])


@dataclass(frozen=True)
class Constraint:
    span: Span
    limits: tuple[Limit, ...]


def find_constraints(text: str, tokens: Sequence[Token]) -> Iterator[Constraint]:
    for found in _CHAIN.finditer("".join(token.kind for token in tokens)):
        chain = list(tokens[found.start() : found.end()])
        if found[0][0] == Kind.MINUS and text[chain[0].end].isspace():  # a bullet
            del chain[0]
        signs = [token.value for token in chain if token.kind == Kind.COMPARISON]
        sides = [_terms(side) for side in _split(chain, Kind.COMPARISON)]
        limits = tuple(
            _limit(left, sign, right)
            for sign, neighbours in zip(signs, pairwise(sides), strict=True)
            for left, right in product(*neighbours)
            if any(value.isidentifier() for value in left + right)
        )
        start, end = chain[0].start, chain[-1].end
        yield Constraint(
            (start - text.endswith("|", 0, start), end + text.startswith("|", end)), limits
        )


def _split(tokens: list[Token], kind: Kind) -> list[list[Token]]:
    runs: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == kind:
            runs.append([])
        else:
            runs[-1].append(token)
    return runs


def _terms(side: list[Token]) -> list[Term]:
    return [
        tuple(token.value.lower() for token in term if token.value not in ("", "×"))
        for term in _split(side, Kind.COMMA)
        if term[-1].kind != Kind.OTHER  # the dots in a_1, …, a_n
    ]


def _limit(left: Term, sign: str, right: Term) -> Limit:
    if sign in _MIRRORED or (sign == "≠" and left > right):
        left, sign, right = right, _MIRRORED.get(sign, sign), left
    if sign == "<" and len(left) == 1 and left[0].isdecimal():
        return Limit((plus(left[0], 1),), "≤", right)
    if sign == "<" and len(right) == 1 and right[0].isdecimal():
        return Limit(left, "≤", (plus(right[0], -1),))
    return Limit(left, sign, right)
