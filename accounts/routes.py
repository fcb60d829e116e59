"""The base of every API route."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response

from accounts.http import signed_in
from accounts.models import User


class ExactText(serializers.CharField):
    """Text as it was sent. The action decides whether it will do."""

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, allow_blank=True, **options)


class Route(GenericAPIView[Any]):
    @property
    def user(self) -> User:
        return signed_in(self.request)

    def read(self, shape: type[serializers.BaseSerializer[Any]], **options: Any) -> dict[str, Any]:
        """The request's body, checked against the shape."""
        body = shape(data=self.request.data, **options)
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)

    def show(self, instance: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(instance).data, status=status)

    def show_page(self, rows: QuerySet[Any]) -> Response:
        page = self.get_serializer(self.paginate_queryset(rows), many=True)
        return self.get_paginated_response(page.data)
