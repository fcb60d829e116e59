from django import template

from curation.queries.joining import open_datasets

register = template.Library()


@register.simple_tag
def is_sign_up_open() -> bool:
    return open_datasets().exists()
