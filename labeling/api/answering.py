from functools import cache
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import ExactText, Route
from curation.models import Role
from curation.routes import DatasetRoute
from curation.validation import check_text
from labeling.actions import answering, appealing, claiming, reporting, taking_back
from labeling.api.shapes import (
    AssignmentSerializer,
    ReasonSerializer,
    ReviewSerializer,
    Timed,
    WarningSerializer,
)
from labeling.models import Assignment, Submission
from labeling.queries.quality import policy_of
from labeling.queries.relabels import suggestion_for
from labeling.queries.work import is_known_input, open_assignment, open_submission, submissions_of
from labeling.rules import rule_broken, warnings_about
from payments.api import Amount, Priced


class TaskSerializer(AssignmentSerializer):
    kind = serializers.CharField(source="task.kind", help_text="answer, relabel or propose.")
    current_output = serializers.CharField(
        source="task.current_output",
        allow_null=True,
        help_text="The label to check. Submit it unchanged if it is already correct.",
    )
    doubts = serializers.JSONField(
        source="task.doubts", help_text="[start, end) in `current_output`, that the model doubts."
    )
    suggestion = serializers.SerializerMethodField(help_text="Where the owner allows it.")
    your_output = serializers.CharField(
        source="revised.output", allow_null=True, help_text="If it was taken back or sent back."
    )
    reason = serializers.CharField(source="revised.reason", allow_null=True)

    def get_suggestion(self, assignment: Assignment) -> str | None:
        return suggestion_for(assignment.task)


class OutputSerializer(serializers.Serializer[Any]):
    output = ExactText()


class InputSerializer(serializers.Serializer[Any]):
    input = ExactText()


class AnswerSerializer(OutputSerializer, Timed):
    dismissed = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The ids of warnings."
    )


class ProposalSerializer(InputSerializer, OutputSerializer, Timed):
    pass


class SubmissionSerializer(Priced):
    id = serializers.IntegerField()
    assignment = serializers.IntegerField(source="assignment_id")
    dataset = serializers.CharField(source="dataset.slug")
    input = serializers.CharField()
    output = serializers.CharField()
    status = serializers.CharField(
        help_text="waiting, returned, withdrawn, approved, outvoted, rejected or appealed."
    )
    reason = serializers.CharField()
    price = Amount(source="assignment.price")
    is_paid = serializers.BooleanField()
    may_be_appealed = serializers.BooleanField()
    reviews = ReviewSerializer(many=True, source="past_reviews")

    def to_representation(self, submission: Submission) -> dict[str, Any]:
        shown = super().to_representation(submission)
        if submission.task.is_gold:  # see Submission.shown_edit
            shown["reviews"] = [{**review, "output": ""} for review in shown["reviews"]]
        return shown


class CheckedSerializer(serializers.Serializer[Any]):
    broken_rule = serializers.CharField(allow_null=True, help_text="Submitting would be refused.")
    warnings = WarningSerializer(many=True)


class KnownSerializer(serializers.Serializer[Any]):
    is_known = serializers.BooleanField()


class BusyRoute(Route):
    """Making a serializer's fields takes longer than using them, so these requests share one."""

    def show(self, instance: Any, status: int = 200) -> Response:
        shape: Any = self.get_serializer_class()
        return Response(_shared(shape).to_representation(instance), status)


@cache
def _shared(shape: Any) -> Any:
    return shape()


class NextTask(BusyRoute, DatasetRoute):
    serializer_class: type[AssignmentSerializer] = TaskSerializer
    role = Role.CONTRIBUTOR

    @extend_schema(request=None, responses={200: TaskSerializer, 204: None})
    def post(self, request: Request, slug: str) -> Response:
        """The task that you hold, or else the next one. After a 204, `workload` says why."""
        assignment = claiming.claim(self.dataset(self.role), self.user, self.role)
        return self.show(assignment) if assignment else Response(status=204)


class Submit(BusyRoute):
    serializer_class = SubmissionSerializer

    @extend_schema(request=AnswerSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Hand in an answer. Sending the same again changes nothing."""
        assignment = open_assignment(self.user, id)
        return self.show(answering.submit(assignment, **self.read(AnswerSerializer)))


class CheckAnswer(Route):
    serializer_class = CheckedSerializer

    @extend_schema(request=OutputSerializer)
    def post(self, request: Request, id: int) -> Response:
        """What the page would say about this answer while you type it. Renews the lease."""
        assignment, output = open_assignment(self.user, id), self.read(OutputSerializer)["output"]
        check_text(output, "The answer")
        claiming.renew(assignment)
        broken_rule = rule_broken(policy_of(assignment.dataset), output)
        warnings = warnings_about(assignment.dataset, assignment.task.input, output)
        return self.show({"broken_rule": broken_rule, "warnings": warnings})


class Skip(Route):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Give a task back. It is not offered to you again for an hour."""
        claiming.skip(open_assignment(self.user, id))
        return Response(status=204)


class Report(Route):
    @extend_schema(request=ReasonSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Report a bad input in place of answering it."""
        reporting.report_input(open_assignment(self.user, id), **self.read(ReasonSerializer))
        return Response(status=204)


class TakeBack(Route):
    serializer_class = TaskSerializer

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Take back your last answer before it is reviewed. Then submit again, or skip."""
        assignment = open_assignment(self.user, id)
        taking_back.take_back(assignment)
        return self.show(assignment)


class Proposals(DatasetRoute):
    serializer_class = SubmissionSerializer

    @extend_schema(request=ProposalSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Propose a new pair."""
        dataset = self.dataset(Role.CONTRIBUTOR)
        return self.show(answering.propose(dataset, self.user, **self.read(ProposalSerializer)))


class CheckInput(DatasetRoute):
    serializer_class = KnownSerializer

    @extend_schema(request=InputSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Whether the dataset already has an input that you might propose."""
        dataset = self.dataset(Role.CONTRIBUTOR)
        return self.show({"is_known": is_known_input(dataset, self.read(InputSerializer)["input"])})


class Submissions(Route):
    serializer_class = SubmissionSerializer

    @extend_schema(
        responses=SubmissionSerializer(many=True), parameters=[OpenApiParameter("status")]
    )
    def get(self, request: Request) -> Response:
        """Your submissions, with what their reviewers said."""
        return self.show_page(submissions_of(self.user, request.query_params.get("status", "")))


class Appeal(Route):
    serializer_class = SubmissionSerializer

    @extend_schema(request=ReasonSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Appeal a rejection, once. Someone else decides."""
        submission = open_submission(self.user, id)
        appealing.appeal(submission, **self.read(ReasonSerializer))
        return self.show(submission)
