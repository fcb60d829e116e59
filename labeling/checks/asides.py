"""Samples and their explanations, which a rewrite may drop with all their numbers."""

import re

from curation.markup.formulas import ADDRESS, FENCED_CODE


def _heading(words: str) -> re.Pattern[str]:
    ending = r"[\w/ ]{0,20}[-#*_= \t\r]*+$|[\w ]{0,12}[*_]*+:"
    return re.compile(rf"^[-#*_= \t]{{0,20}}+(?:{words})(?:{ending})", re.IGNORECASE | re.MULTILINE)


_STARTS = _heading("(?:for |some )?example|sample|explanation")
# "Note:" brings limits, while a bare "Note" goes on to explain the samples.
_ENDS = _heading("constraint|subtask|(?:your )?task|input/output|notes|note(?=[*_ ]*:)")
_IN_PASSING = re.compile(
    rf"{FENCED_CODE}|{ADDRESS}|#\d+|^[ \t]*+\d+[.)] |[Ss]ubtask \d+|\b\d+ (?:points|marks)\b"
    r"|(?i:\b(?:for (?:example|instance)|e\.g\b))(?:[^.\n]|\.(?=\S))*"
    r"|\b(?:are|is|an|some) examples?:\s*+.*",
    re.MULTILINE,
)


def without_asides(text: str) -> str:
    """They are blanked out, so that offsets stay as they are."""
    kept, position = [], 0
    while start := _STARTS.search(text, position):
        end = _ENDS.search(text, start.end())
        stop = end.start() if end else len(text)
        kept += [text[position : start.start()], _blank(stop - start.start())]
        position = stop
    return _IN_PASSING.sub(lambda found: _blank(len(found[0])), "".join(kept) + text[position:])


def _blank(length: int) -> str:
    return "\n\n".ljust(length)  # no sentence or inequality runs across
