from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from curation.shares import Share

register = template.Library()


@register.filter
def with_n(share: Share) -> SafeString:
    figure = "–" if share.value is None else f"{share.value:.0%}"
    return format_html('{} <span class="hint">n&nbsp;=&nbsp;{}</span>', figure, f"{share.n:,}")


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"
