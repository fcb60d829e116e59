from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import ExactText
from curation.models import Role
from curation.routes import DatasetRoute
from trainer.insight.attention import attention_of
from trainer.insight.queries import compare, insight_into
from trainer.queries import find_run

MOST_LISTED = 1_000


class FirstFew(serializers.ListSerializer[Any]):
    def to_representation(self, data: Any) -> Any:
        return super().to_representation(data[:MOST_LISTED])


class Count(serializers.IntegerField):
    def to_representation(self, value: Any) -> int:
        return len(value)


class FindingSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(
        help_text="unknown, solved, below_baseline, underfitting, overfitting or more_data."
    )
    title = serializers.CharField()
    detail = serializers.CharField()


class GroupSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    n = serializers.IntegerField(source="figure.n")
    score = serializers.FloatField(source="figure.value", allow_null=True)
    interval = serializers.ListField(
        source="figure.interval", child=serializers.FloatField(), allow_null=True
    )


class AnsweredSerializer(serializers.Serializer[Any]):
    input = serializers.CharField()
    accepted = serializers.ListField(child=serializers.CharField())
    prediction = serializers.CharField()
    score = serializers.FloatField(help_text="0 or 1; ROUGE-L for rewrites.")


class InsightSerializer(serializers.Serializer[Any]):
    diagnosis = FindingSerializer(many=True)
    by_length = GroupSerializer(many=True)
    by_tag = GroupSerializer(many=True)
    mistake_count = Count(source="mistakes")
    mistakes = FirstFew(child=AnsweredSerializer(), help_text=f"The worst {MOST_LISTED:,}.")


class ChangedAnswerSerializer(serializers.Serializer[Any]):
    input = serializers.CharField(source="after.input")
    accepted = serializers.ListField(source="after.accepted", child=serializers.CharField())
    before = serializers.CharField(source="before.prediction")
    after = serializers.CharField(source="after.prediction")


class RunComparisonSerializer(serializers.Serializer[Any]):
    earlier = serializers.IntegerField(source="earlier.number")
    later = serializers.IntegerField(source="later.number")
    n = serializers.IntegerField(help_text="Validation examples that both answered.")
    before = serializers.FloatField(allow_null=True)
    after = serializers.FloatField(allow_null=True)
    p_value = serializers.FloatField()
    is_more_than_noise = serializers.BooleanField()
    fixed_count = Count(source="fixed")
    broke_count = Count(source="broke")
    fixed = FirstFew(child=ChangedAnswerSerializer())
    broke = FirstFew(child=ChangedAnswerSerializer())


class AttentionRequestSerializer(serializers.Serializer[Any]):
    input = ExactText()
    output = ExactText(required=False, help_text="By default, the model's own.")


class AttentionSerializer(serializers.Serializer[Any]):
    output = serializers.CharField()
    input_symbols = serializers.ListField(child=serializers.CharField())
    symbols = serializers.ListField(child=serializers.CharField(), help_text='"" is the end.')
    probabilities = serializers.ListField(child=serializers.FloatField())
    attention = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="For each symbol, a weight for each input symbol.",
    )
    is_cut = serializers.BooleanField(help_text="Only a part of a long text is given.")


class RunInsight(DatasetRoute):
    serializer_class = InsightSerializer

    def get(self, request: Request, slug: str, number: int) -> Response:
        """A diagnosis, the validation figure by length and tag, and the validation mistakes."""
        return self.show(insight_into(find_run(self.dataset(Role.REVIEWER), number)))


class CompareRuns(DatasetRoute):
    serializer_class = RunComparisonSerializer

    def get(self, request: Request, slug: str, number: int, other: int) -> Response:
        """What the later run fixed and broke, and whether that is more than noise."""
        dataset = self.dataset(Role.REVIEWER)
        return self.show(compare(find_run(dataset, number), find_run(dataset, other)))


class Attention(DatasetRoute):
    serializer_class = AttentionSerializer

    @extend_schema(request=AttentionRequestSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Where the run's model looks, for any input but a test example."""
        run = find_run(self.dataset(Role.REVIEWER), number)
        return self.show(attention_of(run, **self.read(AttentionRequestSerializer)))


urlpatterns = [
    path("insight", RunInsight.as_view()),
    path("compare/<int:other>", CompareRuns.as_view()),
    path("attention", Attention.as_view()),
]
