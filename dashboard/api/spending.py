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
from dashboard.pay.spending import paid_datasets_of, spending_of
from payments.api.shapes import Amount, Priced
from payments.files.accounting import accounting_file
from payments.forms import AccountingForm
from payments.queries.spending import Month

_download = extend_schema(
    parameters=query_parameters(AccountingForm), responses={(200, "*/*"): OpenApiTypes.BINARY}
)


class MonthSerializer(serializers.Serializer[Month]):
    month = serializers.DateField(format="%Y-%m")
    work = Amount()
    extras = Amount(help_text="Bonuses, top-ups and corrections.")


class SpendingSerializer(Priced):
    dataset = serializers.CharField(source="dataset.slug")
    earned = Amount()
    owed = Amount()
    paid = Amount()
    reserved = Amount()
    left = Amount(source="terms.left", allow_null=True)
    accepted = serializers.IntegerField(help_text="Examples that work added or checked.")
    per_example = Amount(allow_null=True)
    months = MonthSerializer(many=True)


class DatasetSpending(DatasetRoute):
    serializer_class = SpendingSerializer

    def get(self, request: Request, slug: str) -> Response:
        """What the dataset has cost: in all, by month and per accepted example."""
        return self.show(spending_of(self.dataset(Role.OWNER)))


class DatasetAccounts(DatasetRoute):
    @_download
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Download the export for an accountant."""
        dataset = self.dataset(Role.OWNER)
        return accounting_file([dataset], **cleaned(AccountingForm(request.query_params)))


class AllSpending(Route):
    serializer_class = SpendingSerializer
    pagination_class = None

    @extend_schema(responses=SpendingSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The spending of each paid dataset that you own."""
        each = [spending_of(dataset) for dataset in paid_datasets_of(self.user)]
        return Response(self.get_serializer(each, many=True).data)


class AllAccounts(Route):
    @_download
    def get(self, request: Request) -> HttpResponseBase:
        """Download the export for an accountant, over all paid datasets that you own."""
        choices = cleaned(AccountingForm(request.query_params))
        return accounting_file(paid_datasets_of(self.user), **choices)
