from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import ExactText
from curation.models import Role
from curation.routes import DatasetRoute
from labeling.actions import auditing, standing
from labeling.actions.policy import set_policy
from labeling.models import Exemplar, Policy
from labeling.queries.audits import latest_findings
from labeling.queries.backlog import backlog_of, workload_of
from labeling.queries.quality import policy_of
from labeling.queries.queue import why_none
from labeling.queries.scorecards import scorecards, standings_in


class WorkloadSerializer(serializers.Serializer[Any]):
    tasks = serializers.IntegerField()
    relabels = serializers.IntegerField()
    reviews = serializers.IntegerField()
    why_no_task = serializers.CharField(allow_null=True, help_text="Null if there is one for you.")
    why_no_review = serializers.CharField(allow_null=True)


class QueueSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    since = serializers.DateTimeField(allow_null=True)


class BacklogSerializer(serializers.Serializer[Any]):
    answers = QueueSerializer()
    reviews = QueueSerializer()
    relabels = QueueSerializer()
    appeals = QueueSerializer()
    conflicts = QueueSerializer()
    reports = QueueSerializer()


class PolicySerializer(serializers.ModelSerializer[Policy]):
    class Meta:
        model = Policy
        fields = Policy.SETTINGS
        extra_kwargs = {"alphabet": {"trim_whitespace": False}}


class ExemplarSerializer(serializers.Serializer[Any]):
    example = serializers.IntegerField(source="example_id")
    use = serializers.CharField(help_text="gold or worked.")
    input = serializers.CharField(source="example.input")
    output = serializers.CharField(source="example.output", allow_null=True)


class ShareSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField(allow_null=True)
    n = serializers.IntegerField()
    interval = serializers.ListField(child=serializers.FloatField(), help_text="At 95%.")


class ScorecardSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="standing.pk")
    email = serializers.CharField(source="standing.user.email")
    role = serializers.CharField(source="standing.role")
    level = serializers.CharField(source="standing.level")
    pause_reason = serializers.CharField(source="standing.pause_reason")
    review_share = serializers.FloatField(source="standing.review_share")
    waiting = serializers.IntegerField()
    acceptance = ShareSerializer()
    gold = ShareSerializer()
    agreement = ShareSerializer()


class InterventionSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField(list(standing.INTERVENTIONS))
    reason = ExactText(required=False, help_text="For a pause. They will read it.")


class SizeSerializer(serializers.Serializer[Any]):
    size = serializers.IntegerField(required=False)


class FindingsSerializer(serializers.Serializer[Any]):
    size = serializers.IntegerField(source="audit.size")
    created_at = serializers.DateTimeField(source="audit.created_at")
    error_rate = ShareSerializer(source="wrong")
    by_split = serializers.DictField(source="wrong_by_split", child=ShareSerializer())
    unconfirmed = serializers.IntegerField()


class Workload(DatasetRoute):
    serializer_class = WorkloadSerializer

    def get(self, request: Request, slug: str) -> Response:
        """How much work waits, and why none is for you. Each count stops at 10,000."""
        dataset = self.dataset(Role.CONTRIBUTOR)
        reasons: dict[str, Any] = {"why_no_task": why_none(dataset, self.user, Role.CONTRIBUTOR)}
        if dataset.allows(Role.REVIEWER):
            reasons["why_no_review"] = why_none(dataset, self.user, Role.REVIEWER)
        return self.show(vars(workload_of(dataset)) | reasons)


class Backlog(DatasetRoute):
    serializer_class = BacklogSerializer

    def get(self, request: Request, slug: str) -> Response:
        """What waits, and since when."""
        return self.show(backlog_of(self.dataset(Role.REVIEWER)))


class DatasetPolicy(DatasetRoute):
    serializer_class = PolicySerializer

    def get(self, request: Request, slug: str) -> Response:
        """The settings of quality control, and the checks on answers."""
        return self.show(policy_of(self.dataset(Role.OWNER)))

    def patch(self, request: Request, slug: str) -> Response:
        """Change some of them."""
        dataset = self.dataset(Role.OWNER)
        return self.show(set_policy(dataset, **self.read(PolicySerializer, partial=True)))


class Exemplars(DatasetRoute):
    serializer_class = ExemplarSerializer

    @extend_schema(responses=ExemplarSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Gold and worked examples. `examples/actions` chooses them."""
        chosen = Exemplar.objects.filter(dataset=self.dataset(Role.OWNER))
        return self.show_page(chosen.select_related("example"))


class Scorecards(DatasetRoute):
    serializer_class = ScorecardSerializer

    @extend_schema(responses=ScorecardSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """One for each person and role that has taken work."""
        dataset = self.dataset(Role.OWNER)
        cards = scorecards(dataset, self.paginate_queryset(standings_in(dataset)) or [])
        return self.get_paginated_response(self.get_serializer(cards, many=True).data)


class Intervene(DatasetRoute):
    serializer_class = ScorecardSerializer

    @extend_schema(request=InterventionSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Pause or resume a person, or reject all their waiting answers as spam."""
        dataset = self.dataset(Role.OWNER)
        person = get_object_or_404(standings_in(dataset), pk=id)
        standing.intervene(person, owner=self.user, **self.read(InterventionSerializer))
        return self.show(scorecards(dataset, standings_in(dataset).filter(pk=id))[0])


class LatestAudit(DatasetRoute):
    serializer_class = FindingsSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The share of wrong labels, as far as the latest audit has got."""
        if findings := latest_findings(self.dataset(Role.REVIEWER)):
            return self.show(findings)
        raise Http404("This dataset has not been audited.")

    @extend_schema(request=SizeSerializer, responses={201: FindingsSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Draw a random sample for the reviewers."""
        dataset = self.dataset(Role.OWNER)
        auditing.start_audit(dataset, **self.read(SizeSerializer))
        return self.show(latest_findings(dataset), status=201)
