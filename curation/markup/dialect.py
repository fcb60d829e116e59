"""Markdown as problem statements need it: line breaks stay, and plain maths is not emphasis."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

_PLAIN_MATHS = re.compile(r"(?<=[a-zA-Z0-9)\]}])\*(?=[a-zA-Z0-9(])|(?<=\d)\*\*(?=\w)|_(?=\{)")
_DASHED_HEADING = re.compile(r"-{5}([^\s-][^-]*)-{5}\s*")


class _Markdown(MarkdownIt):
    def normalizeLinkText(self, link: str) -> str:
        """As typed. Decoded, it could hold characters that the text itself may not."""
        return link


def _read_dashed_heading(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """As in -----Input-----, which collections of contest problems use."""
    found = _DASHED_HEADING.fullmatch(state.src, state.bMarks[line], state.eMarks[line])
    if found and not silent:
        state.line = line + 1
        state.push("heading_open", "h3", 1)
        state.push("inline", "", 0).content = found[1]
        state.push("heading_close", "h3", -1)
    return bool(found)


def _keep_plain_maths(state: StateInline, silent: bool) -> bool:
    """As in 2*n*m, 10**9 and a_{i}."""
    found = _PLAIN_MATHS.match(state.src, state.pos, state.posMax)
    if found:
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


def _drop_styles(state: StateCore) -> None:
    """The content security policy forbids them. Only the cells of a table have any."""
    for token in state.tokens:
        token.attrs.pop("style", None)


# This preset escapes HTML. As a link reference, a line such as "[1]: 5" would vanish.
MARKDOWN = _Markdown("js-default", {"breaks": True, "maxNesting": 12})
MARKDOWN.disable(["image", "reference"])
MARKDOWN.block.ruler.before("hr", "dashed_heading", _read_dashed_heading, {"alt": ["paragraph"]})
MARKDOWN.inline.ruler.before("emphasis", "plain_maths", _keep_plain_maths)
MARKDOWN.core.ruler.push("drop_styles", _drop_styles)
