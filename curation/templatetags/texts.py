"""Users' text on a page. Whatever it holds, it stays text."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from curation.markup.rendering import Span, render
from curation.queries.examples import MOST_COUNTED
from curation.text import shared_start

register = template.Library()

LINE_ROOM = 40  # characters
SHORT_TEXT = 60  # compared letter by letter; longer ones word by word
MOST_COMPARED = 1_000  # comparing takes quadratic time


@register.filter
@lru_cache(maxsize=64)
def markdown(text: str) -> SafeString:
    return SafeString(render(text))


@register.simple_tag
def marked(text: str, spans: Iterable[Span] | None) -> SafeString:
    """As `markdown`, with these stretches of the source highlighted."""
    return SafeString(render(text, spans)) if spans else markdown(text)


@register.filter
def brief(text: str | None, length: int = 160) -> str:
    """Up to so many characters, and as many lines as those might fill."""
    text = text or ""
    lines = text[:length].split("\n")[: 1 + length // LINE_ROOM]
    start = "\n".join(lines)
    return text if start == text else start.rstrip() + "…"


@register.filter
def counted(count: int) -> str:
    return f"{count:,}{'+' if count == MOST_COUNTED else ''}"


@register.simple_tag
def diff(before: str | None, after: str | None) -> SafeString:
    texts = [before or "", after or ""]
    pieces = r"(?s)." if max(map(len, texts)) <= SHORT_TEXT else r"\w+|\s+|."
    old, new = (re.findall(pieces, text) for text in texts)
    parts = []
    for kind, old_start, old_end, new_start, new_end in _differences(old, new):
        gone, come = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        parts += [("span", come)] if kind == "equal" else [("del", gone), ("ins", come)]
    return format_html_join("", "<{0}>{1}</{0}>", (part for part in parts if part[1]))


@register.simple_tag
def doubted(text: str | None, doubts: list[list[int]] | None) -> SafeString:
    """The text with the stretches that the model doubts marked."""
    text, html, position = text or "", SafeString(), 0
    for start, end in doubts or ():
        if position <= start <= len(text):
            html += format_html("{}<mark>{}</mark>", text[position:start], text[start:end])
            position = end
    return html + format_html("{}", text[position:])


def _differences(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    start = shared_start(old, new)
    end = shared_start(old[start:][::-1], new[start:][::-1])
    old_end, new_end = len(old) - end, len(new) - end
    middle: list[tuple[str, int, int, int, int]] = [("replace", start, old_end, start, new_end)]
    if max(old_end, new_end) - start <= MOST_COMPARED:
        matcher = SequenceMatcher(None, old[start:old_end], new[start:new_end])
        middle = [
            (kind, start + a, start + b, start + c, start + d)
            for kind, a, b, c, d in matcher.get_opcodes()
        ]
    return [("equal", 0, start, 0, start), *middle, ("equal", old_end, len(old), new_end, len(new))]
