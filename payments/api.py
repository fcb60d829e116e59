from typing import Any

from django.conf import settings
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import Route
from curation.models import Role
from curation.routes import DatasetRoute
from payments.actions import set_terms
from payments.models import Terms
from payments.money import format_amount
from payments.queries import balances_in, earnings_of, spent_by, terms_of, transfers_to


class Amount(serializers.CharField):
    """A decimal string, such as "0.30". The action parses it."""

    def to_representation(self, value: Any) -> str:
        return format_amount(value)


class Priced(serializers.Serializer[Any]):
    currency = serializers.SerializerMethodField()

    def get_currency(self, instance: Any) -> str:
        return str(settings.CURRENCY)


class EarningsSerializer(Priced):
    earned = Amount(help_text="For everything that was accepted, and every review.")
    pending = Amount(help_text="For answers that wait for review.")
    paid = Amount()


class TermsSerializer(Priced):
    rate = Amount()
    review_rate = Amount()
    budget = Amount(allow_null=True, help_text="Null is no limit.")
    committed = Amount(read_only=True, help_text="Earned, or reserved for claimed work.")
    spent = serializers.SerializerMethodField()

    def get_spent(self, terms: Terms) -> str:
        return format_amount(spent_by(terms.dataset))


class TransferSerializer(Priced):
    id = serializers.IntegerField()
    dataset = serializers.CharField(source="target.dataset.slug")
    amount = Amount()
    memo = serializers.CharField()
    created_at = serializers.DateTimeField()


class BalanceSerializer(Priced):
    email = serializers.CharField(source="user.email")
    owed = Amount(source="balance")


class Earnings(Route):
    serializer_class = EarningsSerializer

    def get(self, request: Request) -> Response:
        """Your earnings, over all datasets."""
        return self.show(earnings_of(self.user))


class Transfers(Route):
    serializer_class = TransferSerializer

    @extend_schema(responses=TransferSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Each amount that you have earned."""
        return self.show_page(transfers_to(self.user))


class DatasetTerms(DatasetRoute):
    serializer_class = TermsSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The rates and the budget."""
        return self.show(terms_of(self.dataset(Role.OWNER)))

    def patch(self, request: Request, slug: str) -> Response:
        """Change rates or the budget. Work that is already claimed keeps its price."""
        dataset, body = self.dataset(Role.OWNER), self.read(TermsSerializer, partial=True)
        return self.show(set_terms(dataset, **{name: text or "" for name, text in body.items()}))


class Balances(DatasetRoute):
    serializer_class = BalanceSerializer

    @extend_schema(responses=BalanceSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What each person is owed for this dataset."""
        return self.show_page(balances_in(self.dataset(Role.OWNER)))


urlpatterns = [
    path("me/earnings", Earnings.as_view()),
    path("me/transfers", Transfers.as_view()),
    path("datasets/<slug:slug>/terms", DatasetTerms.as_view()),
    path("datasets/<slug:slug>/balances", Balances.as_view()),
]
