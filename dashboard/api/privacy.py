from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import ExactText, Route
from dashboard.privacy.closing import close_account
from dashboard.privacy.download import download_for


class ClosingSerializer(serializers.Serializer[Any]):
    password = ExactText()
    code = ExactText(required=False, help_text="If two-factor sign-in is on.")
    give_up = ExactText(required=False, help_text="Exactly what you are still owed, if anything.")


class MyData(Route):
    @extend_schema(responses={(200, "application/jsonl"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> StreamingHttpResponse:
        """Your account, work and money, as JSON Lines."""
        return download_for(self.user)


class CloseAccount(Route):
    @extend_schema(request=ClosingSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Close your account for good. Your examples and the books stay, without your name."""
        close_account(self.user, **self.read(ClosingSerializer))
        return Response(status=204)
