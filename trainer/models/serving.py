from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from curation.models import Dataset, Example
from trainer.models.runs import Run


class Serving(models.Model):
    """Who may ask a dataset's model, how a new one takes over, and what is kept of requests."""

    SETTINGS = (
        "trial_percent", "open_to_contributors", "logs_requests", "unsure_below", "most_tasks",
    )  # fmt: skip

    dataset = models.OneToOneField(Dataset, models.PROTECT, related_name="serving")
    trial_percent = models.PositiveSmallIntegerField(
        "traffic for a new model, in percent",
        default=0,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text="It gets this share until you promote it. 0 promotes it at once.",
    )
    open_to_contributors = models.BooleanField(
        "let contributors ask the model",
        default=False,
        help_text="They could then copy its answers, which would inflate its accuracy.",
    )
    logs_requests = models.BooleanField(
        "log requests",
        default=False,
        help_text="Shows drift and makes tasks. Turning it off deletes the log.",
    )
    unsure_below = models.FloatField(
        "unsure below this confidence",
        default=0.5,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text="Such a request becomes a training task. For pairs only; 0 turns this off.",
    )
    most_tasks = models.PositiveIntegerField(
        "tasks from requests open at once",
        default=25,
        validators=[MinValueValidator(0), MaxValueValidator(1_000)],
        help_text="They are paid like any other. 0 opens none.",
    )

    def is_unsure(self, confidence: float) -> bool:
        """The probability of any long text is tiny, so there it says nothing."""
        return confidence < self.unsure_below and not self.dataset.traits.is_long


class Slot(models.Model):
    """The models that answer in one direction. A switch is one update of this row."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="slots", db_index=False)
    reverse = models.BooleanField()
    served = models.ForeignKey(Run, models.PROTECT, related_name="+")
    previous = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")
    trial = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "reverse"], name="one_slot_each")]


class TrialRequest(models.Model):
    """A request that went to the model on trial, and to the served one for comparison."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="trial_requests")
    inputs = models.PositiveIntegerField()
    disagreements = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(null=True)  # none: it failed, and the served model answered
    served_seconds = models.FloatField()


class LoggedInput(models.Model):
    """One input of a request, with its answer. Who asked is not kept."""

    class State(models.TextChoices):
        SURE = "sure"
        WANTED = "wanted", "Waits for room"
        TASK = "task", "Became a task"
        KNOWN = "known", "Already in the dataset"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+", db_index=False)
    input = models.TextField()
    key = models.BinaryField()  # as of an example
    output = models.TextField()
    confidence = models.FloatField(null=True)  # none: a person reported the output as wrong
    served_output = models.TextField(null=True)  # noqa: DJ001 - where a model on trial differed
    state = models.CharField(max_length=10, choices=State)
    example = models.ForeignKey(Example, models.DO_NOTHING, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "id"], name="log_in_order"),
            models.Index(fields=["dataset"], condition=Q(state="wanted"), name="log_wanted"),
        ]

    @property
    def is_reported(self) -> bool:
        return self.confidence is None
