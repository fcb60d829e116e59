from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import Route
from curation.forms import cleaned
from curation.models import Role
from curation.routes import DatasetRoute, query_parameters
from dashboard.pay.hourly import hours_of
from dashboard.pay.paces import paces_in
from dashboard.pay.statement import statement_file
from dashboard.pay.top_ups import top_up, workers_in
from payments.api.shapes import Amount, Priced
from payments.api.terms import AdjustmentSerializer
from payments.forms import SheetForm
from payments.queries.spending import terms_of


class HoursSerializer(Priced):
    tasks = serializers.IntegerField(help_text="Decided ones, rejected or not. Spam is left out.")
    rejected = serializers.IntegerField()
    seconds = serializers.FloatField(source="time")
    pay = Amount()
    topped_up = Amount()
    hourly_rate = Amount(source="rate", allow_null=True)


class WorkerSerializer(HoursSerializer):
    email = serializers.CharField(source="user.email")
    is_paused = serializers.BooleanField()
    shortfall = Amount(help_text="What a top-up would pay now.")


class PaceSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    tasks = serializers.IntegerField()
    seconds = serializers.FloatField(help_text="For a task, at the middle person's pace.")
    price = Amount(help_text="The average of those tasks.")
    hourly_rate = Amount(source="rate", allow_null=True)
    suggested = Amount(allow_null=True, help_text="The price that would reach the target.")


class FairnessSerializer(Priced):
    hourly_target = Amount(allow_null=True)
    kinds = PaceSerializer(many=True)
    people = WorkerSerializer(many=True)


class TopUpSerializer(serializers.Serializer[Any]):
    most = serializers.DictField(
        child=Amount(),
        required=False,
        help_text="The most to give each address. Without it: all who are not paused.",
    )


class Fairness(DatasetRoute):
    serializer_class = FairnessSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Real hourly rates, suggested prices, and who fell below the target."""
        dataset = self.dataset(Role.OWNER)
        terms = terms_of(dataset)
        paces = paces_in(dataset, terms)
        people = workers_in(dataset, terms, paces)
        return self.show({"hourly_target": terms.hourly_target, "kinds": paces, "people": people})


class TopUps(DatasetRoute):
    pagination_class = None

    @extend_schema(request=TopUpSerializer, responses=AdjustmentSerializer(many=True))
    def post(self, request: Request, slug: str) -> Response:
        """Bring people up to the hourly target. A repeat gives them nothing more."""
        given = top_up(self.dataset(Role.OWNER), self.user, **self.read(TopUpSerializer))
        return Response(AdjustmentSerializer(given, many=True).data)


class MyHours(DatasetRoute):
    serializer_class = HoursSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Your real hourly rate, over your latest 500 answers and 500 reviews."""
        return self.show(hours_of(self.user, self.dataset(Role.CONTRIBUTOR)))


class Statement(Route):
    @extend_schema(
        parameters=query_parameters(SheetForm), responses={(200, "*/*"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Download your statement: each amount with its task, its payout and your balance."""
        return statement_file(self.user, **cleaned(SheetForm(request.query_params)))
