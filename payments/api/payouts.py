from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from curation.forms import cleaned
from curation.models import Role
from curation.routes import DatasetRoute, query_parameters
from payments.actions.payouts import freeze, mark
from payments.api.shapes import Amount, DueSerializer, LineSerializer, Priced
from payments.files.payouts import payout_file, paypal_parts
from payments.files.results import read_results
from payments.forms import PayoutFileForm, PreviewForm
from payments.models import Payout
from payments.queries.payouts import lines_in, payouts_of, preview, redirected_in


class PayoutPreviewSerializer(Priced):
    through = serializers.IntegerField(help_text="Send it back to freeze these amounts.")
    total = Amount()
    lines = DueSerializer(many=True)
    below_minimum = DueSerializer(many=True)
    without_details = DueSerializer(many=True)
    redirected = serializers.ListField(
        child=serializers.CharField(), help_text="Who replaced their details in the last 3 days."
    )


class FreezeSerializer(serializers.Serializer[Any]):
    through = serializers.IntegerField(required=False, min_value=0, help_text="From the preview.")
    minimum = Amount(required=False)
    without_details = serializers.BooleanField(required=False)


class PayoutSerializer(Priced):
    id = serializers.IntegerField()
    author = serializers.CharField()
    created_at = serializers.DateTimeField()
    people = serializers.IntegerField()
    total = Amount()
    frozen = Amount()
    paid = Amount()
    failed = Amount()
    paypal_parts = serializers.SerializerMethodField(help_text="The files that are still to send.")

    redirected = serializers.SerializerMethodField(help_text="As in the preview, up to the freeze.")

    def get_redirected(self, payout: Payout) -> list[str]:
        return list(map(str, redirected_in(payout)))

    def get_paypal_parts(self, payout: Payout) -> list[int]:
        return paypal_parts(payout)


class MarkSerializer(serializers.Serializer[Any]):
    results = serializers.DictField(
        child=serializers.CharField(), help_text="paid or failed, by the reference of each line."
    )
    reason = serializers.CharField(required=False, allow_blank=True)


class ResultFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class MarkedSerializer(serializers.Serializer[Any]):
    changed = serializers.IntegerField()
    passed_over = serializers.ListField(
        child=serializers.IntegerField(), help_text="Lines of the file that fit no line here."
    )


class PayoutRoute(DatasetRoute):
    serializer_class: type[serializers.Serializer[Any]] = PayoutSerializer

    def payout(self) -> Payout:
        return get_object_or_404(payouts_of(self.dataset(Role.OWNER)), pk=self.kwargs["id"])


class PayoutPreview(DatasetRoute):
    serializer_class = PayoutPreviewSerializer

    @extend_schema(parameters=query_parameters(PreviewForm))
    def get(self, request: Request, slug: str) -> Response:
        """Who would get how much if a payout were frozen now."""
        dataset = self.dataset(Role.OWNER)
        return self.show(preview(dataset, **cleaned(PreviewForm(request.query_params))))


class Payouts(PayoutRoute):
    @extend_schema(responses=PayoutSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The dataset's payouts, the latest first."""
        return self.show_page(payouts_of(self.dataset(Role.OWNER)))

    @extend_schema(request=FreezeSerializer, responses={201: PayoutSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Freeze the amounts. With the same `through` again, you get the same payout."""
        dataset = self.dataset(Role.OWNER)
        payout = freeze(dataset, self.user, **self.read(FreezeSerializer))
        return self.show(payouts_of(dataset).get(pk=payout.pk), 201)


class OnePayout(PayoutRoute):
    def get(self, request: Request, slug: str, id: int) -> Response:
        """A payout's totals."""
        return self.show(self.payout())


class Lines(PayoutRoute):
    serializer_class = LineSerializer

    @extend_schema(responses=LineSerializer(many=True))
    def get(self, request: Request, slug: str, id: int) -> Response:
        """Each person's part, with where to send it."""
        return self.show_page(lines_in(self.payout()))

    @extend_schema(request=MarkSerializer, responses=MarkedSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Mark lines paid or failed. A failed amount returns to its person's balance."""
        changed = mark(self.payout(), self.user, **self.read(MarkSerializer))
        return Response({"changed": changed, "passed_over": []})


class File(PayoutRoute):
    @extend_schema(
        parameters=query_parameters(PayoutFileForm), responses={(200, "*/*"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, slug: str, id: int) -> HttpResponseBase:
        """Download PayPal's bulk payout file, or a sheet of all lines."""
        return payout_file(self.payout(), **cleaned(PayoutFileForm(request.query_params)))


class ResultFile(PayoutRoute):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ResultFileSerializer, responses=MarkedSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Mark lines from a file with the columns `reference` and `status`."""
        payout, file = self.payout(), self.read(ResultFileSerializer)["file"]
        results = read_results(payout, file, file.name)
        changed = mark(payout, self.user, results.states)
        return Response({"changed": changed, "passed_over": results.passed_over})
