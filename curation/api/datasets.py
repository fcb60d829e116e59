from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.access import datasets_of
from curation.actions import datasets
from curation.actions.reports import latest_health, request_comparison, request_report
from curation.actions.snapshots import name_version
from curation.models import Dataset, Report, Role, Snapshot
from curation.queries.versions import find_comparison, find_snapshot
from curation.routes import DatasetRoute, JobSerializer


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    role = serializers.CharField(read_only=True, help_text="Yours.")
    accepted = serializers.DictField(
        source="accepted_by_split", child=serializers.IntegerField(), read_only=True
    )
    unlabelled = serializers.IntegerField(read_only=True)

    class Meta:
        model = Dataset
        fields = [
            "slug",
            "name",
            "kind",
            "guidelines",
            "licence",
            "is_open",
            "role",
            "accepted",
            "unlabelled",
        ]
        read_only_fields = ["is_open"]
        extra_kwargs = {"slug": {"required": False, "validators": []}}


class DatasetChangeSerializer(serializers.ModelSerializer[Dataset]):
    class Meta:
        model = Dataset
        fields = ["name", "guidelines", "licence", "is_open"]


class SnapshotSerializer(serializers.Serializer[Snapshot]):
    name = serializers.CharField(help_text="Empty unless the snapshot is a version.")
    number = serializers.IntegerField(required=False, help_text="By default, the present.")
    digest = serializers.CharField(read_only=True, help_text="Empty until it is worked out.")
    accepted = serializers.IntegerField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class ComparisonSerializer(serializers.Serializer[Any]):
    old = serializers.CharField(help_text="A version's name or a snapshot's number.")
    new = serializers.CharField(default="now")


class ReportSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    job = JobSerializer()
    findings = serializers.JSONField(allow_null=True, help_text="Null until the job is done.")


class Datasets(DatasetRoute):
    serializer_class = DatasetSerializer

    @extend_schema(responses=DatasetSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The datasets that you are a member of."""
        return self.show_page(datasets_of(self.user))

    @extend_schema(responses={201: DatasetSerializer})
    def post(self, request: Request) -> Response:
        """Create a dataset, and become its owner."""
        return self.show(datasets.create_dataset(self.user, **self.read(DatasetSerializer)), 201)


class OneDataset(DatasetRoute):
    serializer_class = DatasetSerializer

    def get(self, request: Request, slug: str) -> Response:
        """A dataset with its guidelines and sizes."""
        return self.show(self.dataset(Role.CONTRIBUTOR))

    @extend_schema(request=DatasetChangeSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        """Change the name, the guidelines or the licence, or open or close sign-up."""
        dataset = self.dataset(Role.OWNER)
        details = self.read(DatasetChangeSerializer, partial=True)
        datasets.describe_dataset(dataset, self.user, **details)
        return self.show(dataset)


class Versions(DatasetRoute):
    serializer_class = SnapshotSerializer

    @extend_schema(responses=SnapshotSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every snapshot, named or not."""
        return self.show_page(self.dataset(Role.OWNER).snapshots.all())

    @extend_schema(responses={201: SnapshotSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Name the present state, or an earlier snapshot, as a version."""
        dataset, body = self.dataset(Role.OWNER), self.read(SnapshotSerializer)
        snapshot = find_snapshot(dataset, str(body["number"])) if "number" in body else None
        return self.show(name_version(dataset, body["name"], snapshot), 201)


class Comparisons(DatasetRoute):
    serializer_class = ReportSerializer

    @extend_schema(request=ComparisonSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Start working out what changed between two versions."""
        dataset, body = self.dataset(Role.OWNER), self.read(ComparisonSerializer)
        return self.show(request_comparison(dataset, **body))


class OneComparison(DatasetRoute):
    serializer_class = ReportSerializer

    def get(self, request: Request, slug: str, id: int) -> Response:
        """The counts, and up to 200 differences of each kind."""
        return self.show(find_comparison(self.dataset(Role.OWNER), id))


class Health(DatasetRoute):
    serializer_class = ReportSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The latest health report. Ask again until it is done."""
        return self.show(latest_health(self.dataset(Role.REVIEWER)))

    @extend_schema(request=None)
    def post(self, request: Request, slug: str) -> Response:
        """Examine the dataset as it is now."""
        return self.show(request_report(self.dataset(Role.REVIEWER), Report.Kind.HEALTH))


urlpatterns = [
    path("datasets", Datasets.as_view()),
    path("datasets/<slug:slug>", OneDataset.as_view()),
    path("datasets/<slug:slug>/versions", Versions.as_view()),
    path("datasets/<slug:slug>/comparisons", Comparisons.as_view()),
    path("datasets/<slug:slug>/comparisons/<int:id>", OneComparison.as_view()),
    path("datasets/<slug:slug>/health", Health.as_view()),
]
