from typing import Any

from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.models import Role
from curation.routes import DatasetRoute, JobSerializer
from jobs.actions import cancel
from trainer.actions import request_run, set_plan
from trainer.models import Plan, Run
from trainer.queries import find_run, plan_of, runs_of


class PlanSerializer(serializers.ModelSerializer[Plan]):
    class Meta:
        model = Plan
        fields = [*Plan.SETTINGS, "due_at"]
        read_only_fields = ["due_at"]


class RunRequestSerializer(serializers.Serializer[Any]):
    reverse = serializers.BooleanField(required=False)
    seed = serializers.IntegerField(required=False)
    effort = serializers.ChoiceField(Plan.Effort.choices, required=False)
    force = serializers.BooleanField(required=False, help_text="Even if nothing has changed.")


class RunSerializer(serializers.ModelSerializer[Run]):
    job = JobSerializer()
    snapshot = serializers.CharField(source="snapshot.digest", allow_null=True)
    result = serializers.JSONField(allow_null=True, help_text="What `train --json` prints.")

    class Meta:
        model = Run
        fields = [
            *("number", "trigger", "job", "reverse", "seed", "effort", "pretrained"),
            *("code_version", "snapshot", "result", "curve", "relabels", "verdict"),
        ]


class DatasetPlan(DatasetRoute):
    serializer_class = PlanSerializer

    def get(self, request: Request, slug: str) -> Response:
        """How and when the dataset is trained."""
        return self.show(plan_of(self.dataset(Role.OWNER)))

    def patch(self, request: Request, slug: str) -> Response:
        """Change the effort, the model or the schedule."""
        dataset = self.dataset(Role.OWNER)
        return self.show(set_plan(dataset, **self.read(PlanSerializer, partial=True)))


class Runs(DatasetRoute):
    serializer_class = RunSerializer

    @extend_schema(responses=RunSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Training runs, the latest first."""
        return self.show_page(runs_of(self.dataset(Role.REVIEWER)))

    @extend_schema(request=RunRequestSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Start a run. If the same run is under way or was the last published, you get that."""
        return self.show(request_run(self.dataset(Role.OWNER), **self.read(RunRequestSerializer)))


class OneRun(DatasetRoute):
    serializer_class = RunSerializer

    def get(self, request: Request, slug: str, number: int) -> Response:
        """A run's progress, loss curve and result."""
        return self.show(find_run(self.dataset(Role.REVIEWER), number))


class CancelRun(DatasetRoute):
    serializer_class = RunSerializer

    @extend_schema(request=None)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Stop a run. The earlier model and figures stay."""
        run = find_run(self.dataset(Role.OWNER), number)
        cancel(run.job)
        return self.show(run)


urlpatterns = [
    path("", include("trainer.publishing.api")),
    path("datasets/<slug:slug>/", include("trainer.serving.api")),
    path("datasets/<slug:slug>/", include("trainer.steering.api")),
    path("datasets/<slug:slug>/runs/<int:number>/", include("trainer.insight.api")),
    path("datasets/<slug:slug>/plan", DatasetPlan.as_view()),
    path("datasets/<slug:slug>/runs", Runs.as_view()),
    path("datasets/<slug:slug>/runs/<int:number>", OneRun.as_view()),
    path("datasets/<slug:slug>/runs/<int:number>/cancel", CancelRun.as_view()),
]
