"""The OpenAPI description, and the page that shows it."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers


class ProblemSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:  # `fields` is taken, as the name of an attribute
        return {
            "code": serializers.CharField(help_text="Such as invalid, not_found or conflict."),
            "message": serializers.CharField(help_text="The cause, for people."),
            "fields": serializers.DictField(help_text="What is wrong, by field."),
        }


class ErrorSerializer(serializers.Serializer[Any]):
    error = ProblemSerializer()


class BearerScheme(KnoxTokenScheme):  # type: ignore[no-untyped-call]
    target_class = "accounts.tokens.BearerToken"


class Schema(AutoSchema):
    def get_operation(self, *arguments: Any, **options: Any) -> Any:
        operation = super().get_operation(*arguments, **options)
        if operation:
            error = self.resolve_serializer(ErrorSerializer(), "response").ref
            operation["responses"]["4XX"] = {
                "description": "Refused",
                "content": {"application/json": {"schema": error}},
            }
        return operation

    def get_tags(self) -> list[str]:
        parts = self.path.removeprefix("/api/v1/").split("/")
        return [parts[2] if parts[0] == "datasets" and len(parts) > 2 else parts[0]]


@login_not_required
@csp_override({**settings.SECURE_CSP, "style-src": [CSP.SELF, CSP.UNSAFE_INLINE]})
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api_reference.html")
