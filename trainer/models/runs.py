from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from curation.models import Dataset, Snapshot
from jobs.models import Job


def validate_cron(cron: str) -> None:
    try:
        if len(cron.split()) != 5:
            raise CronSimError("It needs five fields")
        next(CronSim(cron, timezone.now()))
    except (CronSimError, StopIteration) as error:
        cause = str(error) or "It never comes"
        raise ValidationError(f"{cause}. A cron time looks like 0 3 * * *.") from None


def validate_time_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise ValidationError("There is no such time zone. Write it like Europe/Rome.") from None


class Plan(models.Model):
    """How and when a dataset is trained."""

    class Effort(models.TextChoices):
        QUICK = "quick", "Quick: a first look"
        STANDARD = "standard"
        THOROUGH = "thorough", "Thorough: longer, for a little more accuracy"

    SETTINGS = (
        "effort", "pretrained", "after_changes", "cron", "time_zone", "most_relabels",
        "ranks_inputs", "random_percent",
    )  # fmt: skip

    dataset = models.OneToOneField(Dataset, models.PROTECT, related_name="plan")
    effort = models.CharField(max_length=10, choices=Effort, default=Effort.STANDARD)
    pretrained = models.CharField(
        "pretrained model",
        max_length=300,
        blank=True,
        help_text="A seq2seq model's hub name or folder. Empty picks the default.",
    )
    after_changes = models.PositiveIntegerField(
        "retrain after this many changes",
        default=50,
        validators=[MinValueValidator(0), MaxValueValidator(10**9)],
        help_text="New, corrected and removed examples count. 0 turns this off.",
    )
    cron = models.CharField(
        "also retrain at",
        max_length=100,
        blank=True,
        validators=[validate_cron],
        help_text="A cron time, such as 0 3 * * * for three every night.",
    )
    time_zone = models.CharField(max_length=60, default="UTC", validators=[validate_time_zone])
    due_at = models.DateTimeField(null=True)
    most_relabels = models.PositiveIntegerField(
        "relabel tasks open at once",
        default=25,
        validators=[MinValueValidator(0), MaxValueValidator(10_000)],
        help_text="After a run, its suspects fill the queue up to this number. 0 sends none.",
    )
    ranks_inputs = models.BooleanField(
        "hand out the most informative inputs first",
        default=True,
        help_text="From the next run on. Otherwise they go in the order of import.",
    )
    random_percent = models.PositiveSmallIntegerField(
        "inputs left to chance, in percent",
        default=10,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text="They find the mistakes that the model is sure of.",
    )


class Run(models.Model):
    class Trigger(models.TextChoices):
        REQUEST = "request", "On request"
        SCHEDULE = "schedule", "On schedule"
        CHANGES = "changes", "After changes"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="runs")
    number = models.PositiveIntegerField()
    trigger = models.CharField(max_length=10, choices=Trigger)
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")

    # With the snapshot, these are all that it takes to repeat the run.
    reverse = models.BooleanField()
    seed = models.PositiveIntegerField()
    effort = models.CharField(max_length=10, choices=Plan.Effort)
    pretrained = models.CharField(max_length=300, blank=True)
    code_version = models.CharField(max_length=40)
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, null=True, related_name="runs")
    revised = models.PositiveBigIntegerField()  # dataset.revised at the snapshot
    spent = models.BigIntegerField(default=0)  # by the dataset, at the snapshot

    curve = models.JSONField(default=list)
    result = models.JSONField(null=True)  # engine.protocol.Result, once published
    relabels = models.PositiveIntegerField(default=0)
    last_relabel = models.BigIntegerField(default=0)  # the id of the last of those tasks
    checkpoint = models.CharField(max_length=200, blank=True)  # names in storage
    model = models.CharField(max_length=200, blank=True)
    record = models.CharField(max_length=200, blank=True)  # a folder; see insight.records

    is_cleared = models.BooleanField(default=False)  # no worse than what was served, or served
    verdict = models.TextField(blank=True)  # why it was served, or not
    is_announced = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(is_announced=False), name="unannounced")
        ]
        constraints = [models.UniqueConstraint(fields=["dataset", "number"], name="run_number")]

    def __str__(self) -> str:
        return f"Run {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.dataset.slug, self.number])

    @property
    def recipe(self) -> dict[str, Any]:
        """Two runs with the same recipe give the same model."""
        names = ("reverse", "seed", "effort", "pretrained", "code_version", "revised")
        return {name: getattr(self, name) for name in names}
