"""Amounts are whole millionths of the site's one currency."""

import re
from decimal import Decimal

from django.core.exceptions import ValidationError

MILLION = 1_000_000
LARGEST = 1_000_000_000
LARGEST_RATE = 10_000


def parse_amount(text: str, what: str, most: int = LARGEST) -> int:
    text = text.strip()
    if not re.fullmatch(r"[0-9]+(\.[0-9]{0,6})?|\.[0-9]{1,6}", text):
        raise ValidationError(
            f"{what} must be an amount such as 0.30: not negative, with a point, "
            "and with at most six decimals."
        )
    if Decimal(text) > most:
        raise ValidationError(f"{what} can be at most {most:,}.")
    return int(Decimal(text) * MILLION)


def format_amount(amount: int) -> str:
    """At least two decimals, and as many more as it takes to be exact."""
    units, millionths = divmod(abs(amount), MILLION)
    decimals = f"{millionths:06}".rstrip("0").ljust(2, "0")
    return f"{'-' if amount < 0 else ''}{units}.{decimals}"
