"""What the API routes of a dataset share."""

from typing import Any

from django import forms
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from accounts.routes import Route
from curation.access import open_dataset
from curation.models import Dataset, Role


class DatasetRoute(Route):
    def dataset(self, role: Role) -> Dataset:
        return open_dataset(self.user, self.kwargs["slug"], role)


class JobSerializer(serializers.Serializer[Any]):
    state = serializers.CharField(help_text="queued, running, done, failed or cancelled.")
    progress = serializers.FloatField(help_text="From 0 to 1.")
    stage = serializers.CharField()
    error = serializers.CharField()
    lacks_worker = serializers.BooleanField()


def query_parameters(form: type[forms.Form]) -> list[OpenApiParameter]:
    """Documents a route that reads its query with the same form as the page."""
    return [
        OpenApiParameter(
            name,
            description=f"{field.label or name.capitalize()}. {field.help_text}".strip(),
            enum=[value for value, _ in getattr(field, "choices", ()) if value] or None,
        )
        for name, field in form.base_fields.items()
    ]
