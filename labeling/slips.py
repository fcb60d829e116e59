"""Wrong answers that look like people's, to see whether a reviewer catches them."""

import random
from collections.abc import Sequence

from curation.text import comparable


def with_slip(outputs: Sequence[str]) -> str:
    """The first of these right answers with a symbol dropped, doubled or moved."""
    text = comparable(outputs[0])
    joint = " " if " " in text else ""
    symbols = text.split(" ") if joint else list(text)
    at = random.randrange(len(symbols))
    before, symbol, after = symbols[:at], symbols[at], symbols[at + 1 :]
    slips = [
        [*before, *after],
        [*before, symbol, symbol, *after],
        [*before, *after[:1], symbol, *after[1:]],
    ]
    right = {"", *map(comparable, outputs)}
    wrong = [slip for slip in map(joint.join, slips) if comparable(slip) not in right]
    return random.choice(wrong or [text])


def cut_short(outputs: Sequence[str]) -> str:
    """Free text has no one right wording, but without its second half it is wrong."""
    text = comparable(outputs[0])
    half = text[: len(text) // 2 + 1]
    return half.rpartition(". ")[0] + "." if ". " in half else half.rsplit(" ", 1)[0]
