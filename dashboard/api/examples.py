import json
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from accounts.routes import ExactText
from curation.forms import BrowseForm
from curation.models import Conflict, Role
from curation.models.examples import Content
from curation.queries.browsing import PAGE_SIZE, page_of_examples
from curation.queries.examples import find_conflict, find_example, open_conflicts
from curation.routes import DatasetRoute, query_parameters
from dashboard import curating


class ContentSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    output = serializers.CharField(allow_null=True)
    alternatives = serializers.ListField(source="other_outputs", child=serializers.CharField())
    metadata = serializers.SerializerMethodField()
    contributor = serializers.CharField(source="author", allow_null=True)
    changed_at = serializers.DateTimeField(source="change.created_at")
    reason = serializers.CharField(source="change.reason")

    @extend_schema_field(serializers.DictField())
    def get_metadata(self, content: Content) -> Any:
        return json.loads(content.metadata or "{}", parse_float=_float_or_spelling)


def _float_or_spelling(text: str) -> float | str:
    return text if abs(float(text)) == float("inf") else float(text)


class RevisionSerializer(ContentSerializer):
    status = serializers.CharField()
    changed_by = serializers.CharField(source="change.author", allow_null=True)


class ExampleSerializer(ContentSerializer):
    input = serializers.CharField()
    split = serializers.CharField()
    status = serializers.CharField()
    tags = serializers.ListField(source="tag_names", child=serializers.CharField())
    change = serializers.IntegerField(source="change_id")
    score = serializers.FloatField(allow_null=True, help_text="The loss. Training examples only.")
    suggestion = serializers.CharField()
    doubts = serializers.JSONField(allow_null=True, help_text="[start, end) in the output.")


class ExampleHistorySerializer(ExampleSerializer):
    revisions = RevisionSerializer(many=True, help_text="Its earlier states.")


class ExamplePageSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = ExampleSerializer(many=True)


class EditSerializer(serializers.Serializer[Any]):
    output = ExactText()
    reason = ExactText()
    alternatives = serializers.ListField(child=ExactText(), required=False, max_length=100)
    change = serializers.IntegerField(
        source="seen_change", required=False, help_text="Refuse if the example is past this one."
    )


class ActionSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**62))
    action = serializers.ChoiceField(list(curating.ACTIONS))
    tag = ExactText(required=False)
    reason = ExactText(required=False)


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(help_text="The examples that this applied to.")


class ConflictSerializer(ContentSerializer):
    example = serializers.IntegerField(source="example_id")
    input = serializers.CharField(source="example.input")
    current_output = serializers.CharField(source="example.output", allow_null=True)
    outcome = serializers.CharField(help_text="Empty until it is decided.")


class OutcomeSerializer(serializers.Serializer[Any]):
    outcome = serializers.ChoiceField(Conflict.Outcome.choices)


class ListForm(BrowseForm):
    limit = forms.IntegerField(required=False, min_value=1, max_value=1000)


class Examples(DatasetRoute):
    serializer_class = ExamplePageSerializer

    @extend_schema(operation_id="examples_list", parameters=query_parameters(ListForm))
    def get(self, request: Request, slug: str) -> Response:
        """Search and filter the examples. `sort=loss` lists the suspects first."""
        dataset, form = self.dataset(Role.REVIEWER), ListForm(request.query_params)
        filters, query = form.filters(), form.cleaned_data
        page = page_of_examples(
            dataset, filters, query["sort"], query["cursor"], query["limit"] or PAGE_SIZE
        )
        links = {
            name: cursor and replace_query_param(request.build_absolute_uri(), "cursor", cursor)
            for name, cursor in (("next", page.next), ("previous", page.previous))
        }
        return self.show({**links, "results": page.examples})


class OneExample(DatasetRoute):
    serializer_class = ExampleHistorySerializer

    def get(self, request: Request, slug: str, id: int) -> Response:
        """An example with its history."""
        return self.show(find_example(self.dataset(Role.REVIEWER), id))

    @extend_schema(request=EditSerializer)
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Change the output, as a new revision."""
        example = find_example(self.dataset(Role.REVIEWER), id)
        curating.edit(example, self.user, **self.read(EditSerializer))
        return self.get(request, slug, id)


class GoBack(DatasetRoute):
    serializer_class = ExampleHistorySerializer

    @extend_schema(request=None)
    def post(self, request: Request, slug: str, id: int, revision: int) -> Response:
        """Make an earlier revision current again."""
        dataset = self.dataset(Role.REVIEWER)
        earlier = get_object_or_404(find_example(dataset, id).revisions, pk=revision)
        curating.go_back(earlier, self.user)
        return self.show(find_example(dataset, id))


class Act(DatasetRoute):
    serializer_class = CountSerializer

    @extend_schema(request=ActionSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Relabel, confirm, tag, remove or restore examples, or choose gold and worked ones."""
        dataset = self.dataset(Role.REVIEWER)
        count = curating.act_on(dataset, editor=self.user, **self.read(ActionSerializer))
        return self.show({"count": count})


class Conflicts(DatasetRoute):
    serializer_class = ConflictSerializer

    @extend_schema(responses=ConflictSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Inputs for which another output waits for a decision."""
        waiting = open_conflicts(self.dataset(Role.REVIEWER))
        return self.show_page(waiting.select_related("example", "change", "author"))


class DecideConflict(DatasetRoute):
    serializer_class = ConflictSerializer

    @extend_schema(request=OutcomeSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Keep the current output, replace it, or accept both."""
        dataset = self.dataset(Role.REVIEWER)
        conflict = find_conflict(dataset, id)
        curating.decide_conflict(conflict, self.user, **self.read(OutcomeSerializer))
        return self.show(find_conflict(dataset, id))
