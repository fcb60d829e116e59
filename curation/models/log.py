from django.db import models
from django.utils import timezone

from accounts.models import User
from curation.models.datasets import Dataset


class Entry(models.Model):
    """A line of the audit log. The database refuses to change or delete one."""

    class Topic(models.TextChoices):
        ROLE = "role", "Roles"
        RATE = "rate", "Rates"
        PAYOUT = "payout", "Payouts"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    topic = models.CharField(max_length=10, choices=Topic)
    author = models.ForeignKey(  # none for a command
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    subject = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    text = models.TextField()  # never a name or typed text, which closing an account would miss
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["dataset", "id"], name="entry_by_dataset")]
