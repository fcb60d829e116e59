import re
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from curation.markup.formulas import has_balanced_braces

LONGEST_FORMULA = 2_000
DEEPEST = 40  # in elements

# A few macros that call each other expand to gigabytes, and \sideset copies its argument.
_MULTIPLYING = re.compile(r"\\(?:def|newcommand|newenvironment|DeclareMathOperator|sideset)")
_UNKNOWN_COMMAND = re.compile(r"\\[a-zA-Z]")
_PARTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}

# No links, styles or colours, and no length that could lay a formula over the rest of the page.
_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "largeop"),
    *("linethickness", "mathvariant", "maxsize", "minsize", "movablelimits", "stretchy", "width"),
}
_VALUE = re.compile(r"[a-z][a-z -]*|[0-2](?:\.\d+)?(?:em|px)?")


@lru_cache(maxsize=2_048)
def to_mathml(latex: str, is_displayed: bool) -> str | None:
    """None for a formula that is broken or too much work."""
    if len(latex) > LONGEST_FORMULA or _MULTIPLYING.search(latex) or not has_balanced_braces(latex):
        return None
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)  # meant as a remainder, not as a comment
    try:
        # The library's own serialiser undoes escaping, so that \text{<b>} would become a tag.
        math = convert_to_element(latex, display="block" if is_displayed else "inline")
        _clean(math, depth=0)
        return tostring(math, encoding="unicode", short_empty_elements=False)
    except Exception:  # it refuses with a dozen unrelated classes, and IndexError and the like
        return None


def _clean(element: Element, depth: int) -> None:
    is_unknown = element.tag == "mi" and _UNKNOWN_COMMAND.match(element.text or "")
    if is_unknown or depth > DEEPEST or len(element) != _PARTS.get(element.tag, len(element)):
        raise ValueError
    element.text = unescape(element.text or "")
    element.attrib = {
        name: value
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _VALUE.fullmatch(value)
    }
    for child in element:
        _clean(child, depth + 1)
