from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.models import Entry, Role
from curation.queries.log import log_of
from curation.routes import DatasetRoute


class EntrySerializer(serializers.ModelSerializer[Entry]):
    author = serializers.CharField(
        source="author.email", default=None, allow_null=True, help_text="None for a command."
    )
    subject = serializers.CharField(
        source="subject.email", default=None, allow_null=True, help_text="Whom it is about."
    )

    class Meta:
        model = Entry
        fields = ["id", "created_at", "topic", "author", "subject", "text"]


class AuditLog(DatasetRoute):
    serializer_class = EntrySerializer

    @extend_schema(
        parameters=[OpenApiParameter("topic", enum=Entry.Topic.values)],
        responses=EntrySerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Every change to roles, rates and payouts."""
        return self.show_page(log_of(self.dataset(Role.OWNER), request.GET.get("topic", "")))


urlpatterns = [path("datasets/<slug:slug>/log", AuditLog.as_view())]
