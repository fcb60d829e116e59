"""Checks on the rewrite as a whole."""

import re
from collections.abc import Iterator

from curation.markup.formulas import Formula, find_formulas, has_balanced_braces
from labeling.checks.warning import LONGEST_QUOTE, Warning, quoted

HARDLY_SHORTER = 0.9
ALREADY_SHORT = 200  # characters
_PRICE = re.compile(r"(?<=\d)\$|\$\d[\d.,]*+(?! *[\\^_=<>≤≥])")


def length_ratio(original: str, rewrite: str) -> float:
    """A run of white space counts as one character, so that reformatting gains nothing."""
    return _length(rewrite) / max(_length(original), 1)


def hardly_shorter(original: str, rewrite: str) -> Iterator[Warning]:
    ratio = length_ratio(original, rewrite)
    if ratio > 1:
        yield Warning("hardly-shorter", "This is longer than the original.")
    elif ratio > HARDLY_SHORTER and _length(original) > ALREADY_SHORT:
        yield Warning("hardly-shorter", f"This is hardly shorter: {ratio:.0%} of the original.")


def unbalanced_maths(original: str, rewrite: str) -> Iterator[Warning]:
    """The original may have such places too, as when $ is one of a problem's symbols."""
    places = _unbalanced(rewrite)
    if places and len(places) > len(_unbalanced(original)):
        first = places[0]
        place = quoted(rewrite[first.start : first.start + LONGEST_QUOTE // 2].split("\n")[0])
        fault = "has unpaired braces" if first.is_closed else "is never closed"
        yield Warning("unbalanced-maths", f"The formula that starts with {place} {fault}.")


def _length(text: str) -> int:
    return len(" ".join(text.split()))


def _unbalanced(text: str) -> list[Formula]:
    formulas = list(find_formulas(text))
    if not any(formula.is_closed for formula in formulas):  # among formulas, "$1" is one too
        formulas = [formula for formula in formulas if not _PRICE.match(text, formula.start)]
    return [each for each in formulas if not (each.is_closed and has_balanced_braces(each.latex))]
