from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset


class Method(models.TextChoices):
    PAYPAL = "paypal", "PayPal"
    OTHER = "other", "Bank transfer or other"


class PayoutDetails(models.Model):
    """Where a person's money goes. A change is a new row, so the rows are also the log."""

    # None once the account has changed hands: then only a payout has them, for its payer.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    method = models.CharField(max_length=10, choices=Method)
    address = models.CharField(max_length=300)
    is_current = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user"], condition=Q(is_current=True), name="one_current_address"
            )
        ]


class Payout(models.Model):
    """A run: what a dataset owed its people at one point of the ledger, frozen to be sent."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    through = models.PositiveBigIntegerField()  # the last transfer that it covers
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "through"], name="frozen_once")]


class Line(models.Model):
    """One person's part of a payout."""

    class State(models.TextChoices):
        FROZEN = "frozen", "On its way"
        PAID = "paid"
        FAILED = "failed"

    payout = models.ForeignKey(Payout, models.PROTECT, related_name="lines", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    details = models.ForeignKey(
        PayoutDetails, models.PROTECT, null=True, related_name="+", db_index=False
    )
    amount = models.PositiveBigIntegerField()
    carried = models.PositiveBigIntegerField()  # the fraction of a cent that stayed in the balance
    state = models.CharField(max_length=10, choices=State, default=State.FROZEN)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["payout", "user"], name="one_line_each")]

    @property
    def reference(self) -> str:
        """Names it in the ledger, in the files that go out, and in the results that come back."""
        return f"payout-{self.payout_id}-{self.user_id}"
