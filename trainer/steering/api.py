from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.forms import cleaned
from curation.models import Role
from curation.routes import DatasetRoute, query_parameters
from labeling.api.quality import ShareSerializer
from payments.api import Amount, Priced
from trainer.steering import candidates, queries
from trainer.steering.views import TargetForm


class MeasuredSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField(source="run.number")
    examples = serializers.IntegerField()
    validation = ShareSerializer(help_text="Accuracy, or ROUGE-L for rewrites.")


class CurvePointSerializer(MeasuredSerializer):
    spent = Amount(source="run.spent")


class ExamplesNeededSerializer(serializers.Serializer[Any]):
    likely = serializers.IntegerField()
    least = serializers.IntegerField(help_text="Of an 80% range.")
    most = serializers.IntegerField(allow_null=True, help_text="Null: too far off to say.")


class CostNeededSerializer(serializers.Serializer[Any]):
    likely, least, most = Amount(), Amount(), Amount(allow_null=True)


class ForecastSerializer(Priced):
    curve = CurvePointSerializer(many=True)
    target = serializers.FloatField(help_text="From 0 to 1.")
    examples = ExamplesNeededSerializer(allow_null=True)
    cost = CostNeededSerializer(allow_null=True)
    cannot_tell = serializers.CharField(help_text="Why there is no forecast.")


class RoundSerializer(serializers.Serializer[Any]):
    sent = serializers.IntegerField(source="before.run.relabels")
    waiting = serializers.IntegerField(source="outcome.waiting")
    wrong = ShareSerializer(source="outcome.wrong")
    before = MeasuredSerializer()
    after = MeasuredSerializer(allow_null=True)


class CandidateSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    input = serializers.CharField()


class VettingSerializer(serializers.Serializer[Any]):
    add, discard = (
        serializers.ListField(
            child=serializers.IntegerField(min_value=1, max_value=2**62),
            max_length=100,
            required=False,
            write_only=True,
        )
        for _ in range(2)
    )
    added = serializers.IntegerField(read_only=True)


class LearningCurve(DatasetRoute):
    serializer_class = ForecastSerializer

    @extend_schema(parameters=query_parameters(TargetForm))
    def get(self, request: Request, slug: str) -> Response:
        """Validation results by examples and money, and what it would take to reach a target."""
        dataset, form = self.dataset(Role.OWNER), TargetForm(request.query_params)
        cleaned(form)
        return self.show(queries.forecast(dataset, form.share))


class Relabeling(DatasetRoute):
    serializer_class = RoundSerializer

    @extend_schema(responses=RoundSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """For each run that sent relabel tasks: how many were wrong, and what that changed."""
        runs = self.paginate_queryset(queries.relabeling_runs(self.dataset(Role.REVIEWER)))
        rounds = list(map(queries.relabel_round, runs or ()))
        return self.get_paginated_response(RoundSerializer(rounds, many=True).data)


class NewInputs(DatasetRoute):
    serializer_class = CandidateSerializer

    @extend_schema(responses=CandidateSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Inputs that the language model made up, which wait to be vetted."""
        return self.show_page(candidates.waiting_candidates(self.dataset(Role.REVIEWER)))

    @extend_schema(request=None, responses=CandidateSerializer(many=True))
    def post(self, request: Request, slug: str) -> Response:
        """Have it make up more, until 25 wait."""
        candidates.suggest_inputs(self.dataset(Role.REVIEWER))
        return self.get(request, slug)


class Vet(DatasetRoute):
    serializer_class = VettingSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Add some as training tasks and discard others, by their ids."""
        dataset = self.dataset(Role.REVIEWER)
        return self.show({"added": candidates.vet(dataset, **self.read(VettingSerializer))})


urlpatterns = [
    path("learning-curve", LearningCurve.as_view()),
    path("relabeling", Relabeling.as_view()),
    path("new-inputs", NewInputs.as_view()),
    path("new-inputs/vet", Vet.as_view()),
]
