from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import ExactText
from curation.actions import uploading
from curation.forms import read_options
from curation.models import Import, Role
from curation.queries.previewing import preview_of
from curation.routes import DatasetRoute, JobSerializer, query_parameters
from curation.splits import Split
from dashboard import curating
from dashboard.exporting import Export, ExportForm
from jobs.actions import cancel


class ReadOptionsSerializer(serializers.Serializer[Any]):
    """What is left out is worked out from the file. A column of "-" means none."""

    encoding = ExactText(required=False)
    header = serializers.BooleanField(default=True)
    separator = ExactText(required=False)
    quotes = serializers.ChoiceField(["csv", "keep"], required=False, allow_blank=True)
    input_column = ExactText(required=False)
    output_column = ExactText(required=False)
    split_column = ExactText(required=False)
    group_column = ExactText(required=False)
    sheet = ExactText(required=False)


class ImportOptionsSerializer(ReadOptionsSerializer):
    split = serializers.ChoiceField(Split.choices, default="", help_text="For rows that name none.")
    skip_refused = serializers.BooleanField(default=False)
    dry_run = serializers.BooleanField(default=False)


class UploadSerializer(ImportOptionsSerializer):
    file = serializers.FileField(allow_empty_file=True)
    start = serializers.BooleanField(default=True, help_text="False waits, for a preview.")


class RefusalSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField()
    reason = serializers.CharField()


class ImportSerializer(serializers.ModelSerializer[Import]):
    state = serializers.CharField(
        help_text="uploaded, queued, running, checked (a dry run), done, failed, cancelled, undone."
    )
    job = JobSerializer(allow_null=True)
    refusals = RefusalSerializer(many=True)

    class Meta:
        model = Import
        fields = ["id", "name", "state", "job", *Import.TALLIES, "refusals", "created_at"]


class RecordSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField()
    input = serializers.CharField()
    outputs = serializers.ListField(child=serializers.CharField())
    split = serializers.CharField()
    metadata = serializers.CharField(help_text="As JSON text.")


class PreviewSerializer(serializers.Serializer[Any]):
    format = serializers.CharField()
    columns = serializers.ListField(child=serializers.CharField())
    options = ReadOptionsSerializer()
    records = RecordSerializer(many=True)
    refusals = RefusalSerializer(many=True)
    problem = serializers.CharField(help_text="Why the file cannot be read so. Usually empty.")


class ImportRoute(DatasetRoute):
    serializer_class: type[serializers.BaseSerializer[Any]] = ImportSerializer

    def upload(self) -> Import:
        imports = self.dataset(Role.OWNER).imports.select_related("job")
        return get_object_or_404(imports, pk=self.kwargs["id"])

    def start(self, upload: Import, body: dict[str, Any]) -> None:
        choices = {name: body[name] for name in ("split", "skip_refused", "dry_run")}
        uploading.start(upload, read_options(body), **choices)


class Imports(ImportRoute):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=ImportSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The dataset's imports, the latest first."""
        return self.show_page(self.dataset(Role.OWNER).imports.select_related("job"))

    @extend_schema(request=UploadSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Upload a file and import it in the background."""
        dataset = self.dataset(Role.OWNER)
        # From a form as it is, an absent flag would mean false.
        body = UploadSerializer(data=request.POST.dict() | request.FILES.dict())
        body.is_valid(raise_exception=True)
        upload = uploading.receive(dataset, self.user, body.validated_data["file"])
        if body.validated_data["start"]:
            self.start(upload, body.validated_data)
        return self.show(upload, 202)


class OneImport(ImportRoute):
    def get(self, request: Request, slug: str, id: int) -> Response:
        """An import's progress and report."""
        return self.show(self.upload())


class PreviewImport(ImportRoute):
    serializer_class = PreviewSerializer

    @extend_schema(request=ReadOptionsSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """The first rows as they would be imported with these options."""
        return self.show(preview_of(self.upload(), read_options(self.read(ReadOptionsSerializer))))


class StartImport(ImportRoute):
    @extend_schema(request=ImportOptionsSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Import an upload that has waited, failed or had a dry run."""
        upload = self.upload()
        self.start(upload, self.read(ImportOptionsSerializer))
        return self.show(upload, 202)


class CancelImport(ImportRoute):
    @extend_schema(request=None)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Stop a running import. Nothing of it is kept."""
        upload = self.upload()
        if upload.job:
            cancel(upload.job)
        return self.show(upload)


class UndoImport(ImportRoute):
    @extend_schema(request=None)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Take an import back. Examples that were changed since stay."""
        upload = self.upload()
        curating.undo_import(upload, self.user)
        return self.show(upload)


class ExportDataset(DatasetRoute):
    @extend_schema(
        parameters=query_parameters(ExportForm), responses={(200, "*/*"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Download examples: the accepted ones as JSON Lines, unless you ask otherwise."""
        dataset = self.dataset(Role.OWNER)
        return Export.requested(dataset, ExportForm(request.query_params)).response()
