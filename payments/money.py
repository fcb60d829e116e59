"""Amounts are whole millionths of the site's one currency."""

import re
from decimal import Decimal

from django.conf import settings
from django.core.exceptions import ValidationError

MILLION = 1_000_000
LARGEST = 1_000_000_000
LARGEST_RATE = 10_000
# Sent in whole units only. PayPal treats HUF and TWD so, though they have cents.
WITHOUT_CENTS = {"CLP", "HUF", "ISK", "JPY", "KRW", "TWD", "VND"}


def parse_amount(text: str, what: str, most: int = LARGEST) -> int:
    text = text.strip()
    if not re.fullmatch(r"[0-9]+(\.[0-9]{0,6})?|\.[0-9]{1,6}", text):
        raise ValidationError(
            f"{what} must be an amount such as 0.30: not negative, with no comma, "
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


def with_currency(amount: int) -> str:
    return f"{format_amount(amount)} {settings.CURRENCY}"


def smallest_coin() -> int:
    """A payout is a whole number of these."""
    return MILLION if settings.CURRENCY in WITHOUT_CENTS else MILLION // 100


def rounded(amount: int) -> int:
    """For a rate or an average, whose last digits mean nothing: to cents, or to three digits."""
    return round(amount, -min(4, max(0, len(str(abs(amount))) - 3)))
