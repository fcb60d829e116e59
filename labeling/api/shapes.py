"""The bodies that contributors' and reviewers' routes share."""

from typing import Any

from rest_framework import serializers

from accounts.routes import ExactText
from labeling.models import Review
from payments.api import Amount, Priced


class Timed(serializers.Serializer[Any]):
    seconds = serializers.FloatField(
        min_value=0, required=False, write_only=True, help_text="Active time, if you measure it."
    )


class ReasonSerializer(serializers.Serializer[Any]):
    reason = ExactText()


class AssignmentSerializer(Priced):
    id = serializers.IntegerField()
    input = serializers.CharField(source="task.input")
    price = Amount()
    expires_at = serializers.DateTimeField(help_text="After this, someone else may take the task.")


class ReviewSerializer(Timed):
    decision = serializers.ChoiceField(Review.Decision.choices)
    reason = ExactText(required=False, allow_null=True, help_text="Needed unless you approve.")
    output = ExactText(
        source="edit", required=False, allow_null=True, help_text="To approve with an edit."
    )


class WarningSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    message = serializers.CharField()
    spans = serializers.JSONField(help_text="[start, end) in the input.")
