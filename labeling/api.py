from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import ExactText, Route
from curation.models import Role
from curation.routes import DatasetRoute
from labeling.actions import answering, claiming, reviewing
from labeling.models import Review
from labeling.queries import open_assignment, submissions_of, workload_of
from payments.api import Amount, Priced


class AssignmentSerializer(Priced):
    id = serializers.IntegerField()
    input = serializers.CharField(source="task.input")
    price = Amount()
    expires_at = serializers.DateTimeField(help_text="After this, someone else may take the task.")


class TaskSerializer(AssignmentSerializer):
    kind = serializers.CharField(source="task.kind", help_text="answer or relabel.")
    current_output = serializers.CharField(
        source="task.current_output",
        allow_null=True,
        help_text="The label to check. Submit it unchanged if it is already correct.",
    )


class ReviewTaskSerializer(AssignmentSerializer):
    output = serializers.CharField(source="task.submission.output")
    kind = serializers.CharField(
        source="task.submission.assignment.task.kind", help_text="answer, propose or relabel."
    )
    current_output = serializers.CharField(source="task.replaced_output", allow_null=True)


class AnswerSerializer(serializers.Serializer[Any]):
    output = ExactText()


class ProposalSerializer(AnswerSerializer):
    input = ExactText()


class ReviewSerializer(serializers.Serializer[Any]):
    decision = serializers.ChoiceField(Review.Decision.choices)
    reason = ExactText(required=False, allow_null=True, help_text="Needed for a rejection.")
    output = ExactText(
        source="edit", required=False, allow_null=True, help_text="To approve with an edit."
    )


class SubmissionSerializer(Priced):
    id = serializers.IntegerField()
    dataset = serializers.CharField(source="assignment.task.dataset.slug")
    input = serializers.CharField()
    output = serializers.CharField()
    status = serializers.CharField(help_text="waiting, approved or rejected.")
    price = Amount(source="assignment.price")
    reviews = ReviewSerializer(many=True)


class WorkloadSerializer(serializers.Serializer[Any]):
    tasks = serializers.IntegerField()
    relabels = serializers.IntegerField()
    reviews = serializers.IntegerField()


class NextTask(DatasetRoute):
    serializer_class: type[AssignmentSerializer] = TaskSerializer
    role = Role.CONTRIBUTOR

    @extend_schema(request=None, responses={200: TaskSerializer, 204: None})
    def post(self, request: Request, slug: str) -> Response:
        """The task that you hold, or else the next one. 204 when there is no work or budget."""
        assignment = claiming.claim(self.dataset(self.role), self.user, self.role)
        return self.show(assignment) if assignment else Response(status=204)


class NextReview(NextTask):
    serializer_class = ReviewTaskSerializer
    role = Role.REVIEWER

    @extend_schema(request=None, responses={200: ReviewTaskSerializer, 204: None})
    def post(self, request: Request, slug: str) -> Response:
        """The review that you hold, or else the next one. Never of your own work."""
        return super().post(request, slug)


class Submit(Route):
    serializer_class = SubmissionSerializer

    @extend_schema(request=AnswerSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Hand in an answer. Sending the same again changes nothing."""
        assignment = open_assignment(self.user, id)
        return self.show(answering.submit(assignment, **self.read(AnswerSerializer)))


class Decide(Route):
    serializer_class = ReviewSerializer

    def post(self, request: Request, id: int) -> Response:
        """Approve or reject. Sending the same again changes nothing."""
        assignment, body = open_assignment(self.user, id), self.read(ReviewSerializer)
        reason, edit = body.get("reason") or "", body.get("edit") or None
        return self.show(reviewing.review(assignment, body["decision"], reason=reason, output=edit))


class Skip(Route):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Give a task back. It is not offered to you again for an hour."""
        claiming.skip(open_assignment(self.user, id))
        return Response(status=204)


class Proposals(DatasetRoute):
    serializer_class = SubmissionSerializer

    @extend_schema(request=ProposalSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Propose a new pair."""
        dataset = self.dataset(Role.CONTRIBUTOR)
        return self.show(answering.propose(dataset, self.user, **self.read(ProposalSerializer)))


class Workload(DatasetRoute):
    serializer_class = WorkloadSerializer

    def get(self, request: Request, slug: str) -> Response:
        """How much work waits. Each count stops at 10,000."""
        return self.show(workload_of(self.dataset(Role.CONTRIBUTOR)))


class Submissions(Route):
    serializer_class = SubmissionSerializer

    @extend_schema(responses=SubmissionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your submissions, with what their reviewers said."""
        return self.show_page(submissions_of(self.user))


urlpatterns = [
    path("datasets/<slug:slug>/tasks/next", NextTask.as_view()),
    path("datasets/<slug:slug>/reviews/next", NextReview.as_view()),
    path("assignments/<int:id>/submit", Submit.as_view()),
    path("assignments/<int:id>/review", Decide.as_view()),
    path("assignments/<int:id>/skip", Skip.as_view()),
    path("datasets/<slug:slug>/proposals", Proposals.as_view()),
    path("datasets/<slug:slug>/workload", Workload.as_view()),
    path("me/submissions", Submissions.as_view()),
]
