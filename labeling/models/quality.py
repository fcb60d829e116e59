from typing import Any

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset, Example, Role

MOST_REVIEWS = 3
MOST_REASONS = 9  # one for each digit key
REASONS = "The answer is wrong.\nThe answer is incomplete.\nIt does not follow the guidelines."


def _between(least: float, most: float, default: float, label: str, hint: str) -> dict[str, Any]:
    validators = [MinValueValidator(least), MaxValueValidator(most)]
    return {"default": default, "validators": validators, "verbose_name": label, "help_text": hint}


class Policy(models.Model):
    """How a dataset's work is checked. Its fields make the page, the API and the command."""

    CONTROLS = (
        "overlap",
        "reviews",
        "gold_percent",
        "qualification",
        "proven_after",
        "tolerated_error",
        "least_accuracy",
        "shows_suggestions",
    )
    CHECKS = ("pattern", "alphabet", "shortest", "longest")
    SETTINGS = (*CONTROLS, *CHECKS, "reasons")

    dataset = models.OneToOneField(Dataset, models.PROTECT, related_name="policy")
    overlap = models.IntegerField(
        **_between(1, 5, 1, "People per task", "Asked until most of them agree, which accepts.")
    )
    reviews = models.IntegerField(
        **_between(1, MOST_REVIEWS, 1, "Approvals needed", "One rejection is enough to reject.")
    )
    gold_percent = models.IntegerField(
        **_between(0, 50, 3, "Gold tasks, %", "Mixed in, once you have marked examples as gold.")
    )
    qualification = models.IntegerField(
        **_between(0, 20, 5, "Qualification tasks", "Gold, or reviewed after an open sign-up.")
    )
    proven_after = models.IntegerField(
        **_between(10, 200, 50, "Proven after", "Judged answers. Until then, all are reviewed.")
    )
    tolerated_error = models.FloatField(
        **_between(
            0, 10, 0.5, "Error let through, %", "Sizes the sample for the proven. 0 reviews all."
        )
    )
    least_accuracy = models.IntegerField(
        **_between(0, 99, 80, "Pause below, % right", "Also the pass mark. 0 pauses nobody.")
    )
    shows_suggestions = models.BooleanField(
        "Show the model's suggestion",
        default=False,
        help_text="On relabel tasks. It saves time, but people may copy it unchecked.",
    )

    pattern = models.CharField(
        max_length=1000, blank=True, help_text="A regular expression for the whole answer."
    )
    alphabet = models.CharField(
        max_length=10_000, blank=True, help_text="Every character allowed, a space too."
    )
    shortest = models.IntegerField(**_between(0, 10**6, 0, "Fewest characters", "0 is no limit."))
    longest = models.IntegerField(**_between(0, 10**6, 0, "Most characters", "0 is no limit."))
    reasons = models.TextField(
        "Saved reasons",
        blank=True,
        default=REASONS,
        validators=[MaxLengthValidator(5000)],
        help_text=f"One a line, up to {MOST_REASONS}. Reviewers reject with them by one key.",
    )

    @property
    def majority(self) -> int:
        return int(self.overlap) // 2 + 1

    @property
    def has_checks(self) -> bool:
        return any(getattr(self, name) for name in self.CHECKS)

    @property
    def saved_reasons(self) -> list[str]:
        return [line.strip() for line in self.reasons.split("\n") if line.strip()]


class Standing(models.Model):
    """What a person's record in one role has earned them. `actions.standing` keeps it current."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    role = models.CharField(max_length=12, choices=Role)
    is_stranger = models.BooleanField(default=False)  # came by open sign-up
    is_qualified = models.BooleanField(default=False)
    is_newcomer = models.BooleanField(default=True)
    review_share = models.FloatField(default=1)
    record_after = models.BigIntegerField(default=0)  # earlier assignments are forgiven

    paused_at = models.DateTimeField(null=True)
    pause_reason = models.TextField(blank=True)
    is_paused_by_hand = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "user", "role"], name="one_standing_each")
        ]

    @property
    def is_trusted(self) -> bool:
        """Strangers may be one person with several accounts, so their agreement shows nothing."""
        return not self.paused_at and not (self.is_stranger and self.is_newcomer)

    @property
    def level(self) -> str:
        if self.paused_at:
            return "paused"
        if self.role == Role.REVIEWER:
            return "active"
        return "newcomer" if self.is_newcomer else "proven" if self.review_share < 1 else "regular"


class Exemplar(models.Model):
    """An accepted example that an owner vouches for."""

    class Use(models.TextChoices):
        GOLD = "gold"  # tests people, so it is never shown
        WORKED = "worked", "Worked example"  # stands beside every task

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    example = models.OneToOneField(Example, models.DO_NOTHING, related_name="exemplar")
    use = models.CharField(max_length=10, choices=Use)

    class Meta:
        indexes = [models.Index(fields=["dataset", "use"], name="exemplar_by_use")]


class Audit(models.Model):
    """A random sample of the accepted examples, which reviewers judge afresh."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
