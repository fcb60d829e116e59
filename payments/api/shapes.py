from typing import Any

from django.conf import settings
from rest_framework import serializers

from payments.models import Line, Method
from payments.money import format_amount


class Amount(serializers.CharField):
    """A decimal string, such as "0.30". The action parses it."""

    def to_representation(self, value: Any) -> str:
        return format_amount(value)


class Priced(serializers.Serializer[Any]):
    currency = serializers.SerializerMethodField()

    def get_currency(self, instance: Any) -> str:
        return str(settings.CURRENCY)


class DueSerializer(Priced):
    email = serializers.CharField(source="user.email")
    method = serializers.CharField(source="details.method", default=None, allow_null=True)
    amount = Amount()
    carried = Amount(help_text="The fraction of a cent that stays for the next payout.")


class LineSerializer(DueSerializer):
    reference = serializers.CharField()
    address = serializers.CharField(source="details.address", default=None, allow_null=True)
    state = serializers.CharField(help_text=", ".join(Line.State.values))


class DetailsSerializer(serializers.Serializer[Any]):
    method = serializers.CharField(help_text=" or ".join(Method.values))
    address = serializers.CharField(help_text="A PayPal address, or what else a payer needs.")
    password = serializers.CharField(write_only=True, trim_whitespace=False)
    is_current = serializers.BooleanField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)
