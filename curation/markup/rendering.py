"""A text as HTML, in which whatever it holds stays text.

Markdown's parser forgets where in the source a word stood, and would read markup inside a formula.
So formulas and the edges of marks pass through it as noncharacters, and are replaced afterwards.
"""

import re
from collections.abc import Iterable, Iterator
from html import escape

from curation.markup.dialect import MARKDOWN
from curation.markup.formulas import ADDRESS, Formula, find_formulas
from curation.markup.mathml import to_mathml

Span = tuple[int, int]

MOST_TYPESET = 20_000  # characters of maths in one text

_MARK_ON, _MARK_OFF, _FORMULA = "\ufdd0", "\ufdd1", "\ufdd2"
_STAND_IN = re.compile(rf"[{_MARK_ON}{_MARK_OFF}]|{_FORMULA}(\d+){_FORMULA}")
_PIECE = re.compile(rf"<[^>]*>|{_STAND_IN.pattern}|[^<{_MARK_ON}-{_FORMULA}]+")
_MARKUP = " \t\r\n*_`~#>[]"  # at the edge of a mark, these would lose their meaning
_BULLET = re.compile(r"(?:[-+]|\d+[.)]) +")


def render(text: str, marks: Iterable[Span] = ()) -> str:
    """`marks` are offsets of stretches to highlight. One that touches a formula takes all of it."""
    text = re.sub(f"[{_MARK_ON}-{_FORMULA}]", "\ufffd", text)
    formulas = [formula for formula in find_formulas(text) if formula.is_closed]
    html = MARKDOWN.render("".join(_with_stand_ins(text, formulas, marks)))
    return "".join(_without_stand_ins(html, text, formulas))


def _with_stand_ins(text: str, formulas: list[Formula], marks: Iterable[Span]) -> Iterator[str]:
    is_marked = bytearray(len(text))
    for start, end in marks:
        start, end = _trimmed(text, max(start, 0), min(end, len(text)))
        is_marked[start:end] = b"\1" * (end - start)
    for address in re.finditer(ADDRESS, text):
        is_marked[address.start() : address.end()] = bytes(len(address[0]))

    def prose(start: int, end: int) -> Iterator[str]:
        for run in re.compile(b"\1+|\0+").finditer(is_marked, start, end):
            yield _between_edges(text[run.start() : run.end()], 1 in run[0])

    position = 0
    for number, formula in enumerate(formulas):
        yield from prose(position, formula.start)
        stand_in = f"{_FORMULA}{number}{_FORMULA}"
        yield _between_edges(stand_in, 1 in is_marked[formula.start : formula.end])
        position = formula.end
    yield from prose(position, len(text))


def _between_edges(text: str, is_marked: bool) -> str:
    return _MARK_ON + text + _MARK_OFF if is_marked else text


def _trimmed(text: str, start: int, end: int) -> Span:
    start = end - len(text[start:end].lstrip(_MARKUP))
    if bullet := _BULLET.match(text, start, end):
        start = bullet.end()
    return start, start + len(text[start:end].rstrip(_MARKUP))


def _without_stand_ins(html: str, text: str, formulas: list[Formula]) -> Iterator[str]:
    def source(stand_in: re.Match[str]) -> str:
        formula = formulas[int(stand_in[1])] if stand_in[1] else None
        return escape(text[formula.start : formula.end]) if formula else ""

    is_marked, typeset = False, 0
    for piece in _PIECE.finditer(html):
        shown = piece[0]
        if shown.startswith("<"):
            yield _STAND_IN.sub(source, shown)
        elif shown in (_MARK_ON, _MARK_OFF):
            is_marked = shown == _MARK_ON
        else:
            if piece[1]:
                formula = formulas[int(piece[1])]
                typeset += formula.end - formula.start
                math = typeset <= MOST_TYPESET and to_mathml(formula.latex, formula.is_displayed)
                shown = math or f"<code>{source(piece)}</code>"
            yield f"<mark>{shown}</mark>" if is_marked and shown.strip() else shown
