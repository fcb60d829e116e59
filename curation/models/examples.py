import json
from collections.abc import Sequence
from functools import cached_property

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from curation.models.datasets import Dataset
from curation.splits import Split
from curation.text import same


class Status(models.TextChoices):
    ACCEPTED = "accepted"
    UNLABELLED = "unlabelled"
    REMOVED = "removed"
    WITHDRAWN = "withdrawn"  # its import was undone; only earlier snapshots still show it


class Change(models.Model):
    """One step in a dataset's history: who revised some examples, and why."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="changes", db_index=False)
    number = models.PositiveBigIntegerField(null=True)  # none while an import is still hidden
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    approver = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reason = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "created_at"], name="change_by_date"),
            models.Index(fields=["dataset"], condition=Q(number=None), name="hidden_changes"),
        ]
        constraints = [models.UniqueConstraint(fields=["dataset", "number"], name="change_number")]


def pack_alternatives(outputs: Sequence[str]) -> str:
    return json.dumps(outputs, ensure_ascii=False, separators=(",", ":")) if outputs else ""


def unpack_alternatives(alternatives: str) -> list[str]:
    return json.loads(alternatives) if alternatives else []


class Content(models.Model):
    """What a change can alter. JSON is kept as text, so numbers keep their spelling."""

    FIELDS = ("output", "alternatives", "metadata", "author_id")

    output = models.TextField(null=True)  # noqa: DJ001 - an input may have no output yet
    alternatives = models.TextField(db_default="")  # further accepted outputs: a JSON list
    metadata = models.TextField(db_default="")  # a JSON object
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        abstract = True

    @property
    def other_outputs(self) -> list[str]:
        return unpack_alternatives(self.alternatives)

    @property
    def outputs(self) -> list[str]:
        return [] if self.output is None else [self.output, *self.other_outputs]

    def accepts(self, answer: str) -> bool:
        return any(same(answer, output) for output in self.outputs)


class Example(Content):
    """An input with its current revision. The input and the split never change."""

    # Without constraints: PostgreSQL checks them row by row, which doubles the time of an import.
    dataset = models.ForeignKey(
        Dataset, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    change = models.ForeignKey(
        Change, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    key = models.BinaryField(unique=True, null=True)  # dataset.key_of(input); none once withdrawn
    input = models.TextField()
    split = models.CharField(max_length=10, choices=Split)
    status = models.CharField(max_length=10, choices=Status)

    # The latest model's view of the current revision, for training examples only.
    score = models.FloatField(null=True)
    suggestion = models.TextField(db_default="")
    doubts = models.JSONField(null=True)
    is_confirmed = models.BooleanField(db_default=False)  # a person has checked this revision

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "id"], name="example_in_order"),
            models.Index(fields=["dataset", "change", "id"], name="example_by_change"),
            models.Index(fields=["dataset", "status", "change", "id"], name="example_by_status"),
            models.Index(fields=["dataset", "split", "change", "id"], name="example_by_split"),
            models.Index(
                fields=["dataset", "author", "change", "id"],
                condition=Q(author__isnull=False),
                name="example_by_author",
            ),
            models.Index(
                fields=["dataset", "score", "id"],
                condition=Q(score__isnull=False),
                name="example_by_score",
            ),
        ]

    @property
    def status_once_answered(self) -> Status:
        """A new output does not bring back an example that was removed."""
        return Status.REMOVED if self.status == Status.REMOVED else Status.ACCEPTED

    @cached_property
    def tag_names(self) -> list[str]:
        return sorted(self.tags.values_list("name", flat=True))


class Revision(Content):
    """An earlier state of an example. Written once, when a change replaces it."""

    example = models.ForeignKey(Example, models.DO_NOTHING, related_name="revisions")
    status = models.CharField(max_length=10, choices=Status)
    change = models.ForeignKey(Change, models.DO_NOTHING, related_name="+")
    replaced_by = models.ForeignKey(Change, models.DO_NOTHING, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["replaced_by", "example"], name="revised_once_a_change")
        ]


class Conflict(Content):
    """Another output for an input that has one. It waits for a reviewer."""

    class Outcome(models.TextChoices):
        KEEP = "keep", "Keep the current output"
        REPLACE = "replace", "Use the other output"
        BOTH = "both", "Accept both"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    example = models.ForeignKey(Example, models.DO_NOTHING, related_name="conflicts")
    change = models.ForeignKey(Change, models.DO_NOTHING, related_name="+", db_index=False)
    outcome = models.CharField(max_length=10, choices=Outcome, db_default="")
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "outcome", "id"], name="conflict_queue"),
            models.Index(fields=["change", "example"], name="conflict_by_change"),
        ]


class Tag(models.Model):
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    example = models.ForeignKey(Example, models.DO_NOTHING, related_name="tags", db_index=False)
    name = models.CharField(max_length=50)

    class Meta:
        indexes = [models.Index(fields=["dataset", "name", "example"], name="tag_by_name")]
        constraints = [models.UniqueConstraint(fields=["example", "name"], name="tagged_once")]
