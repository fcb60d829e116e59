"""A statement as numbers, variables, words and signs, whether it is written in TeX or plainly."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from labeling.checks.numbers import NUMBER, parts_of, value_of


class Kind(StrEnum):
    """One letter each, so that a regular expression can find a constraint among tokens."""

    NUMBER = "n"
    VARIABLE = "v"
    WORD = "w"
    COMPARISON = "c"
    OPERATOR = "o"
    MINUS = "m"
    COMMA = "k"
    STOP = "s"
    OTHER = "x"


class Token(NamedTuple):
    kind: Kind
    value: str  # the same for every spelling
    start: int
    end: int
    parts: tuple[str, ...] = ()


INDICES = ("i", "j")  # "each element" says as much as "each a_i, 1 ≤ i ≤ n"

_SPELLINGS = {
    (Kind.COMPARISON, "≤"): r"≤ <= ⩽ ≦ \le \leq \leqq \leqslant",
    (Kind.COMPARISON, "≥"): r"≥ >= ⩾ ≧ \ge \geq \geqq \geqslant",
    (Kind.COMPARISON, "<"): r"< \lt",
    (Kind.COMPARISON, ">"): r"> \gt",
    (Kind.COMPARISON, "≠"): r"≠ != \ne \neq",
    (Kind.OPERATOR, "×"): r"× * · ⋅ \cdot \times",
    (Kind.OPERATOR, "+"): "+",
    (Kind.OPERATOR, "/"): "/",
    (Kind.OPERATOR, "^"): "^",
    (Kind.MINUS, "-"): "- − –",
    (Kind.COMMA, ","): ",",
}
SIGNS = {each: sign for sign, spellings in _SPELLINGS.items() for each in spellings.split()}

_INDEX = (  # a_{i+1}, a_i, a[i] and a1 are all the variable a
    r"_\{(?:[^{}\n]|\{[^{}\n]{0,20}\}){0,30}\}|_[a-zA-Z0-9](?![a-zA-Z])|\[[\w ,+-]{1,12}\]"
    r"|(?<=\b[a-zA-Z])\d(?!\d)"
)
_LETTER = r"[a-zA-Zα-ω]"
_NOT_VARIABLES = (
    r"\b(?:(?i:e\.\s?g|i\.\s?e)\b\.?|a-z\b|A-Z\b|O(?=\()|C(?=#|\+\+)|I(?=['’]))"
    rf"|(?<=\w)['’][a-z]{{1,2}}\b|(?<!\w)['\"‘“]{_LETTER}['\"’”]"
)
_TOKEN = re.compile(
    rf"(?P<number>(?=\d)(?:{NUMBER}))"
    rf"|(?P<other>{_NOT_VARIABLES}|[-=]{{1,3}}>|<[-=]>|<-(?!\d)|<<|>>)"
    r"|(?P<silent>\\(?:left|right|[lr]?vert|text\w*|math\w+)\b|\\[ ,;!()]|\blen\()"
    rf"|(?P<name>[^\W\d_]+(?:_[^\W\d_]{{2,}})*)(?:{_INDEX}){{0,3}}(?:\.length\b)?"
    r"|(?P<stop>\n|[.;?!](?!\S))"
    r"|(?P<sign>[<>!]=|\\[a-zA-Z]+|[^\s$`|{}_*)]|(?<=[\w)\]}])\*(?=[\w(])|(?<= )\*(?= ))"
)
_IS_LETTER = re.compile(_LETTER)
_AS_A_WORD = re.compile(
    r" +(?!(?:and|or|is|of|to|by|in|with|are|has|be)\b|\w\b(?![ -]))[\w\"'`*$“]"
)


def read_tokens(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        if found["number"]:
            yield Token(Kind.NUMBER, value_of(found), *found.span(), parts_of(found))
        elif found["name"]:
            kind = Kind.VARIABLE if _is_variable(found) else Kind.WORD
            yield Token(kind, found["name"], *found.span())
        elif found["stop"]:
            yield Token(Kind.STOP, "", *found.span())
        elif not found["silent"]:
            yield Token(*SIGNS.get(found[0], (Kind.OTHER, "")), *found.span())


def _is_variable(name: re.Match[str]) -> bool:
    if not _IS_LETTER.fullmatch(name["name"]):
        return False
    return name[0] not in "aAI" or not _AS_A_WORD.match(name.string, name.end())
