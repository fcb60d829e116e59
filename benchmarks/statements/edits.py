"""Edits to a real rewrite. They share no code with the checks, which would flatter those."""

import re
from collections.abc import Callable, Iterator

Edit = Callable[[str, str], Iterator[str]]

NUMBER = r"(?<![\w^{.])(?<!\d,)(?:\d+\^\{?\d+\}?|\d+(?:\\?,\d{3})+|\d\d+)(?![\w^])"
VARIABLE = r"\$([a-zA-Z])\$|(?:≤|<=|\\leq?) ([a-zA-Z]) "
CONSTRAINT = r"-?\d+ ?(?:≤|<=|\\leq?)[^()$\n≤<]+?(?:≤|<=|\\leq?) ?[\w^{}]+"


def before_samples(text: str) -> str:
    return re.split(r"(?im)^\W*(?:for )?(?:examples?|sample)\b", text)[0]


def without_a_number(original: str, rewrite: str) -> Iterator[str]:
    """Each of two digits or more, wherever it stands."""
    for number in _shared(NUMBER, original, rewrite):
        yield re.sub(rf"(?<!\d){re.escape(number)}(?!\d)", "", rewrite)


def without_a_variable(original: str, rewrite: str) -> Iterator[str]:
    for letter in sorted({"".join(each) for each in _shared(VARIABLE, original, rewrite)}):
        yield re.sub(rf"(?<![a-zA-Z\\]){letter}(?![a-zA-Z])", "?", rewrite)


def without_a_constraint(original: str, rewrite: str) -> Iterator[str]:
    for constraint in _shared(CONSTRAINT, original, rewrite):
        yield rewrite.replace(constraint, "?")


def without_a_dollar(original: str, rewrite: str) -> Iterator[str]:
    for formula in list(re.finditer(r"\$[^$\n]+\$", rewrite))[:3]:
        yield rewrite[: formula.end() - 1] + rewrite[formula.end() :]


def respelled(original: str, rewrite: str) -> Iterator[str]:
    """The same in plain text: no dollars, <= for TeX's sign, and powers of ten written out."""
    plain = re.sub(r"\\leq?\b|≤", "<=", rewrite.replace("$", ""))
    plain = re.sub(
        r"\b10\^(?:\{(\d+)\}|(\d+))", lambda ten: f"{10 ** int(ten[1] or ten[2]):,}", plain
    )
    if plain != rewrite:
        yield plain


def _shared(pattern: str, original: str, rewrite: str) -> list[str]:
    return sorted(
        set(re.findall(pattern, before_samples(original)))
        & set(re.findall(pattern, before_samples(rewrite)))
    )
