from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import Route
from payments.actions.details import set_details
from payments.api.shapes import Amount, DetailsSerializer, LineSerializer, Priced
from payments.queries.earnings import earnings_of, lines_of, traced, transfers_to
from payments.queries.payouts import details_log


class EarningsSerializer(Priced):
    earned = Amount(help_text="Everything so far, whether it has been paid out or not.")
    pending = Amount(help_text="For answers that wait for review.")
    paid = Amount()


class TransferSerializer(Priced):
    id = serializers.IntegerField()
    dataset = serializers.CharField(source="dataset.slug")
    kind = serializers.CharField(help_text="work, reversal, bonus, top-up, correction, deduction")
    amount = Amount(source="earned", help_text="Negative for a reversal or a deduction.")
    memo = serializers.CharField()
    reference = serializers.CharField(help_text="For work: assignment:ID.")
    created_at = serializers.DateTimeField()


class TracedSerializer(TransferSerializer):
    payout = serializers.CharField(
        default=None, allow_null=True, help_text="The reference of the payout that carried it."
    )


class MyLineSerializer(LineSerializer):
    address = serializers.CharField(allow_null=True)
    dataset = serializers.CharField(source="payout.dataset.slug")
    created_at = serializers.DateTimeField(source="payout.created_at")


class Earnings(Route):
    serializer_class = EarningsSerializer

    def get(self, request: Request) -> Response:
        """Your earnings, over all datasets."""
        return self.show(earnings_of(self.user))


class Transfers(Route):
    serializer_class = TracedSerializer

    @extend_schema(responses=TracedSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Each amount that you have earned, with its work and its payout."""
        page = self.paginate_queryset(transfers_to(self.user)) or []
        return self.get_paginated_response(
            [
                {**TransferSerializer(transfer).data, "payout": line.reference if line else None}
                for transfer, line in traced(self.user, page)
            ]
        )


class MyPayouts(Route):
    serializer_class = MyLineSerializer

    @extend_schema(responses=MyLineSerializer(many=True))
    def get(self, request: Request) -> Response:
        """What was sent to you, and where to."""
        return self.show_page(lines_of(self.user))


class Details(Route):
    serializer_class = DetailsSerializer

    @extend_schema(responses=DetailsSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your payout details, and then the earlier ones."""
        return self.show_page(details_log(self.user))

    def put(self, request: Request) -> Response:
        """Change where your money goes. It takes your password, and you get a mail."""
        return self.show(set_details(self.user, **self.read(DetailsSerializer)))
