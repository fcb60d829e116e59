from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import Route
from curation.models import Role
from curation.routes import DatasetRoute
from trainer.models import Delivery, Publication
from trainer.publishing.actions import ping_webhook, set_publication
from trainer.publishing.queries import open_publication, publication_of, results_of


class PublicationSerializer(serializers.ModelSerializer[Publication]):
    class Meta:
        model = Publication
        fields = [*Publication.SETTINGS, "webhook_secret"]
        read_only_fields = ["webhook_secret"]


class DeliverySerializer(serializers.ModelSerializer[Delivery]):
    class Meta:
        model = Delivery
        fields = ["event", "created_at", "attempts", "is_delivered", "outcome", "due_at"]


class DatasetPublication(DatasetRoute):
    serializer_class = PublicationSerializer

    def get(self, request: Request, slug: str) -> Response:
        """What is public, and who is told of runs."""
        return self.show(publication_of(self.dataset(Role.OWNER)))

    def patch(self, request: Request, slug: str) -> Response:
        """Publish the results or take them down, and set the mail and the webhook."""
        dataset = self.dataset(Role.OWNER)
        return self.show(set_publication(dataset, **self.read(PublicationSerializer, partial=True)))


class Deliveries(DatasetRoute):
    serializer_class = DeliverySerializer

    @extend_schema(responses=DeliverySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The latest messages to the webhook, and how they went."""
        return self.show_page(self.dataset(Role.OWNER).deliveries.all())

    @extend_schema(request=None)
    def post(self, request: Request, slug: str) -> Response:
        """Send the webhook a `ping`."""
        return self.show(ping_webhook(self.dataset(Role.OWNER)))


class Results(Route):
    permission_classes = [AllowAny]

    @extend_schema(responses=dict)
    def get(self, request: Request, name: str) -> Response:
        """The results page as JSON. It needs no token once the owner has made it public."""
        publication = open_publication(request.user, name)
        headers = {"Access-Control-Allow-Origin": "*"} if publication.is_public else {}
        return Response(results_of(publication), headers=headers)


urlpatterns = [
    path("datasets/<slug:slug>/publication", DatasetPublication.as_view()),
    path("datasets/<slug:slug>/deliveries", Deliveries.as_view()),
    path("results/<slug:name>", Results.as_view(), name="public-json"),
]
