from collections.abc import Mapping

from django.db.models import BigIntegerField, Case, F, Sum, When
from django.db.models.functions import Cast


def signed_sum(signs: Mapping[str, int]) -> Cast:
    """Of transfers, each with the sign of its kind. PostgreSQL would give a decimal."""
    amount = Case(
        When(kind__in=[kind for kind in signs if signs[kind] > 0], then=F("amount")),
        When(kind__in=[kind for kind in signs if signs[kind] < 0], then=-F("amount")),
        output_field=BigIntegerField(),
    )
    return Cast(Sum(amount, default=0), BigIntegerField())
