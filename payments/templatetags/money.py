from django import template
from django.conf import settings

from payments.money import format_amount

register = template.Library()


@register.filter
def money(amount: int) -> str:
    return f"{format_amount(amount)}\N{NO-BREAK SPACE}{settings.CURRENCY}"
