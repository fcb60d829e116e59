from collections.abc import Sequence
from datetime import date
from typing import Any

from django import template
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.html import format_html

from payments.money import format_amount, rounded
from payments.queries.spending import Month

register = template.Library()
register.filter(rounded)
register.filter("plain", format_amount)

TIME_UNITS = ((3600, "h"), (60, "min"), (1, "s"))
MONTHS_CHARTED = 12
SLOT, BASELINE, TALLEST = 40, 150, 130  # in a picture of 480 by 170


@register.filter
def money(amount: int) -> str:
    return f"{figure(amount)}\N{NO-BREAK SPACE}{settings.CURRENCY}"


@register.filter
def large_money(amount: int) -> str:
    """With any fraction of a cent set apart, or 30.945 would pass for thirty thousand."""
    units, _, decimals = figure(amount).partition(".")
    fraction = format_html("<small>{}</small>", decimals[2:]) if decimals[2:] else ""
    return format_html(
        "{}.{}{}\N{NO-BREAK SPACE}{}", units, decimals[:2], fraction, settings.CURRENCY
    )


@register.filter
def figure(amount: int) -> str:
    return str(intcomma(format_amount(amount), use_l10n=False)).replace("-", "\N{MINUS SIGN}")


@register.filter
def duration(seconds: float) -> str:
    size, unit = next(each for each in TIME_UNITS if seconds >= 2 * each[0] or each[0] == 1)
    return f"{seconds / size:,.1f}\N{NO-BREAK SPACE}{unit}"


@register.simple_tag
def currency() -> str:
    return str(settings.CURRENCY)


@register.inclusion_tag("payments/_months.html")
def month_chart(months: Sequence[Month]) -> dict[str, Any]:
    """Columns for the year that ends with the last of these months."""
    known, last = {month.month: month for month in months}, months[-1].month
    columns = []
    for back in reversed(range(MONTHS_CHARTED)):
        year, index = divmod(last.year * 12 + last.month - 1 - back, 12)
        day = date(year, index + 1, 1)
        columns.append(known.get(day, Month(day)))
    most = max(1, *(month.spent for month in columns))

    def bar(position: int, month: Month) -> dict[str, Any]:
        height = max(0, TALLEST * month.spent // most)
        extras = max(0, min(height, TALLEST * month.extras // most))
        x, y = SLOT * position + SLOT // 2, BASELINE - height
        return {"month": month, "x": x, "y": y, "height": height, "extras": extras}

    return {"bars": [bar(*each) for each in enumerate(columns)], "most": most}
