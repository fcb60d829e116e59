from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import Route
from curation.models import Role
from curation.routes import DatasetRoute
from labeling.actions import claiming, reporting, reviewing, undoing
from labeling.api.answering import NextTask
from labeling.api.shapes import AssignmentSerializer, ReviewSerializer, WarningSerializer
from labeling.models import Assignment
from labeling.queries.backlog import find_report, open_reports
from labeling.queries.work import open_assignment, rivals_of
from labeling.rules import warnings_about


class ReviewTaskSerializer(AssignmentSerializer):
    output = serializers.CharField(source="task.output")
    kind = serializers.CharField(
        source="task.subject", help_text="answer, propose, relabel, appeal or audit."
    )
    current_output = serializers.CharField(source="task.replaced_output", allow_null=True)
    other_answers = serializers.SerializerMethodField()
    appeal = serializers.CharField(source="task.submission.appeal", default="")
    reason = serializers.CharField(
        source="task.submission.reason", default="", help_text="For the appealed rejection."
    )
    flag = serializers.CharField(
        source="task.submission.flag", default="", help_text="Why it looks like gibberish."
    )
    warnings = serializers.SerializerMethodField()
    dismissed = serializers.ListField(
        source="task.submission.dismissed", child=serializers.CharField(), default=list
    )

    def get_other_answers(self, assignment: Assignment) -> list[str]:
        return rivals_of(assignment.task)

    @extend_schema_field(WarningSerializer(many=True))
    def get_warnings(self, assignment: Assignment) -> Any:
        task = assignment.task
        warnings = warnings_about(assignment.dataset, task.input, task.output)
        return WarningSerializer(warnings, many=True).data


class ReportedInputSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    example = serializers.IntegerField(source="task.example_id")
    input = serializers.CharField(source="task.input")
    reason = serializers.CharField(source="complaint")


class RemoveSerializer(serializers.Serializer[Any]):
    remove = serializers.BooleanField(help_text="False opens the task again.")


class NextReview(NextTask):
    serializer_class = ReviewTaskSerializer
    role = Role.REVIEWER

    @extend_schema(request=None, responses={200: ReviewTaskSerializer, 204: None})
    def post(self, request: Request, slug: str) -> Response:
        """The review that you hold, or else the next one. Never of your own work."""
        return super().post(request, slug)


class ReviewPage(DatasetRoute):
    serializer_class = ReviewTaskSerializer
    pagination_class = None

    @extend_schema(request=None, responses=ReviewTaskSerializer(many=True))
    def post(self, request: Request, slug: str) -> Response:
        """Hold up to 20 reviews at once."""
        dataset = self.dataset(Role.REVIEWER)
        held = claiming.claim_several(dataset, self.user, Role.REVIEWER, claiming.MOST_AT_ONCE)
        return Response(self.get_serializer(held, many=True).data)


class Decide(Route):
    serializer_class = ReviewSerializer

    def post(self, request: Request, id: int) -> Response:
        """Approve, reject, or return for a fix. Sending the same again changes nothing."""
        assignment, body = open_assignment(self.user, id), self.read(ReviewSerializer)
        verdict = reviewing.review(
            assignment,
            body["decision"],
            reason=body.get("reason") or "",
            output=body.get("edit") or None,
            seconds=body.get("seconds"),
        )
        return self.show(verdict)


class Undo(Route):
    serializer_class = ReviewTaskSerializer

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Undo your decision, within an hour. You then hold the review again."""
        assignment = open_assignment(self.user, id)
        undoing.undo_review(assignment)
        return self.show(assignment)


class Reports(DatasetRoute):
    serializer_class = ReportedInputSerializer

    @extend_schema(responses=ReportedInputSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Inputs that contributors have reported."""
        return self.show_page(open_reports(self.dataset(Role.REVIEWER)))


class DecideReport(DatasetRoute):
    @extend_schema(request=RemoveSerializer, responses={204: None})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Remove a reported input, or keep it."""
        report = find_report(self.dataset(Role.REVIEWER), id)
        reporting.decide_report(report, self.user, **self.read(RemoveSerializer))
        return Response(status=204)
