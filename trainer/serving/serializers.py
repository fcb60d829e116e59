from typing import Any

from rest_framework import serializers

from accounts.routes import ExactText
from trainer.figures import beats_baseline
from trainer.models import LoggedInput, Serving, Slot
from trainer.serving.predicting import MOST_ANSWERS, MOST_INPUTS

BEATS_BASELINE = "On validation. Null: too few examples to say."


class ServingSerializer(serializers.ModelSerializer[Serving]):
    class Meta:
        model = Serving
        fields = Serving.SETTINGS


class QuestionSerializer(serializers.Serializer[Any]):
    inputs = serializers.ListField(child=ExactText(), help_text=f"Up to {MOST_INPUTS:,}.")
    reverse = serializers.BooleanField(required=False)
    n_best = serializers.IntegerField(required=False, help_text=f"Up to {MOST_ANSWERS}.")


class AnswerSerializer(serializers.Serializer[Any]):
    output = serializers.CharField()
    confidence = serializers.FloatField()
    truncated = serializers.BooleanField(help_text="The input or the output was too long.")


class PredictionSerializer(AnswerSerializer):
    others = AnswerSerializer(many=True, help_text="The next best, with `n_best`.")


class ReplySerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField(help_text="Whose model answered.")
    beats_baseline = serializers.BooleanField(allow_null=True, help_text=BEATS_BASELINE)
    predictions = PredictionSerializer(many=True)


class WrongPredictionSerializer(serializers.Serializer[Any]):
    input = ExactText()
    output = ExactText(required=False, help_text="What the model said.")


class ServeSerializer(serializers.Serializer[Any]):
    force = serializers.BooleanField(required=False, help_text="Even if it was found worse.")


class TrialFiguresSerializer(serializers.Serializer[Any]):
    requests = serializers.IntegerField()
    failures = serializers.IntegerField()
    inputs = serializers.IntegerField()
    disagreements = serializers.IntegerField()
    median_ms = serializers.FloatField(allow_null=True)
    served_median_ms = serializers.FloatField(allow_null=True)


class SlotSerializer(serializers.Serializer[Any]):
    reverse = serializers.BooleanField()
    served = serializers.IntegerField(source="served.number", help_text="A run's number.")
    beats_baseline = serializers.SerializerMethodField(help_text=BEATS_BASELINE)
    previous = serializers.IntegerField(
        source="previous.number", allow_null=True, help_text="Serve this one to roll back."
    )
    trial = serializers.IntegerField(source="trial.number", allow_null=True)

    def get_beats_baseline(self, slot: Slot) -> bool | None:
        return beats_baseline(slot.served)


class LoggedInputSerializer(serializers.ModelSerializer[LoggedInput]):
    run = serializers.IntegerField(source="run.number", allow_null=True)
    is_reported = serializers.BooleanField()

    class Meta:
        model = LoggedInput
        fields = [
            *("run", "input", "output", "confidence", "served_output"),
            *("is_reported", "state", "example", "created_at"),
        ]


class SignSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    value = serializers.FloatField()
    limit = serializers.FloatField()
    detail = serializers.CharField()
    has_drifted = serializers.BooleanField()


class DriftSerializer(serializers.Serializer[Any]):
    n = serializers.IntegerField(help_text="Different inputs among the latest logged.")
    has_drifted = serializers.BooleanField(allow_null=True, help_text="Null: too few to say.")
    signs = SignSerializer(many=True)
