from django.db import models
from django.db.models import Q
from django.utils import timezone

from curation.models.datasets import Counted, Dataset
from jobs.models import Job


class Snapshot(Counted):
    """A dataset as it was after one change. Revisions never change, so no copy is needed."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="snapshots")
    number = models.PositiveBigIntegerField()  # of the last change that it includes
    digest = models.CharField(max_length=64, blank=True)  # see actions.snapshots.seal
    name = models.CharField(max_length=60, blank=True)  # a named snapshot is a version
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "number"], name="snapshot_number"),
            models.UniqueConstraint(
                fields=["dataset", "name"], condition=~Q(name=""), name="version_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name or f"snapshot {self.number}"


class Report(models.Model):
    """Findings that take too long for a request. A job works them out once."""

    class Kind(models.TextChoices):
        HEALTH = "health"
        COMPARISON = "comparison"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="reports")
    kind = models.CharField(max_length=10, choices=Kind)
    since = models.PositiveBigIntegerField(default=0)  # change numbers
    until = models.PositiveBigIntegerField()
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    findings = models.JSONField(null=True)
