from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, page: str, *related: str) -> SafeString:
    """A link to one of the dataset's pages, marked as current there and on the related pages."""
    is_current = context["request"].resolver_match.url_name in (page, *related)
    address = reverse(page, args=[context["dataset"].slug])
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', address, "page" if is_current else "false", label
    )
