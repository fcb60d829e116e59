"""A leading apostrophe keeps a spreadsheet from running a CSV cell as a formula."""

import re

# Apostrophes that were already there are guarded too, so that the guard can be taken off again.
_RISKY = re.compile(r"(?![-+][0-9.]+\Z)'*[-+=@\t\r]")
_FIRST_CHARACTERS = frozenset("'-+=@\t\r")


def guard(text: str) -> str:
    return f"'{text}" if text[:1] in _FIRST_CHARACTERS and _RISKY.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text, 1) else text
