"""Where a text has maths. A dollar sign is as often money as the start of a formula."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

FENCED_CODE = r"^[ \t]*(?P<fence>```|~~~)[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)"
ADDRESS = r"<?\bhttps?://[^\s)]+\)?"
_OPENER = re.compile(
    rf"{FENCED_CODE}|`+(?:[^`\n]*`+)?|{ADDRESS}|(?P<opener>\${{6}}|\${{1,3}}|\\[(\[])|\\.",
    re.MULTILINE,
)
_BODY = re.compile(r"(?:[^$\\\n`]|\\[^()\[\]]|\n(?![ \t\r]*\n))*+")  # up to the next delimiter
_CLOSERS = {r"\(": r"\)", r"\[": r"\]"}
_DISPLAYED = ("$$", "$$$$$$", r"\[")  # Codeforces triples each dollar sign
_TEX = re.compile(r"[\\^_=<>≤≥]")
_WORD = re.compile(r"[^\W\d_]{2}")
_STARTS_MATHS = re.compile(r"[\w\\]")


@dataclass(frozen=True)
class Formula:
    start: int
    end: int
    latex: str
    is_displayed: bool = False  # on a line of its own
    is_closed: bool = True  # if not, this is only a delimiter, or a dollar sign


def find_formulas(text: str) -> Iterator[Formula]:
    position = 0
    while found := _OPENER.search(text, position):
        position = found.end()
        if not found["opener"]:
            continue
        if formula := _opened_at(text, found.start(), found["opener"]):
            position = formula.end
            yield formula
        elif found["opener"] != r"\[":
            yield Formula(*found.span(), latex="", is_closed=False)


def has_balanced_braces(latex: str) -> bool:
    depth = 0
    for piece in re.findall(r"\\.|[{}]", latex):
        depth += (piece == "{") - (piece == "}")
        if depth < 0:
            return False
    return depth == 0


def _opened_at(text: str, start: int, opener: str) -> Formula | None:
    body = _BODY.match(text, start + len(opener))
    closer = _CLOSERS.get(opener, opener)
    if not body or not body[0].strip() or not text.startswith(closer, body.end()):
        return None
    formula = Formula(start, body.end() + len(closer), body[0], opener in _DISPLAYED)
    if opener == "$" and not _is_meant_as_maths(text, formula):
        return None
    if opener == r"\[" and not _TEX.search(formula.latex):  # Markdown's way to write a bracket
        return None
    return formula


def _is_meant_as_maths(text: str, formula: Formula) -> bool:
    latex, following = formula.latex, text[formula.end : formula.end + 1]
    if following.isdigit():  # $5 and $6
        return False
    if latex[-1].isspace() and _STARTS_MATHS.match(following):  # $5 for each of $n$ days
        return False
    if _TEX.search(latex):
        return True
    if text[formula.start - 1 : formula.start].isdigit() and latex[0] in " ,.;)/":  # 5$, 6$
        return False
    return latex == latex.strip() or not _WORD.search(latex)
