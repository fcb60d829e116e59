from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset


class Account(models.Model):
    """Money goes from the dataset's one account through the three of a person, in this order."""

    class Kind(models.TextChoices):
        SPENDING = "spending"  # falls below zero as people earn
        OWED = "owed"
        FROZEN = "frozen"  # in a payout whose result is not known yet
        PAID = "paid"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    balance = models.BigIntegerField(default=0)  # always the sum of its transfers
    currency = models.CharField(max_length=3, blank=True)  # of a dataset's own, for all the others

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "kind", "user"], name="one_account_each"),
            models.UniqueConstraint(
                fields=["dataset", "kind"], condition=Q(user=None), name="one_dataset_account"
            ),
            models.CheckConstraint(condition=Q(user=None) | Q(balance__gte=0), name="no_debts"),
        ]


class Transfer(models.Model):
    """A line of the ledger. The database refuses to change or delete one."""

    class Kind(models.TextChoices):
        WORK = "work"
        REVERSAL = "reversal"
        BONUS = "bonus"
        TOP_UP = "top-up", "Top-up"
        CORRECTION = "correction"
        DEDUCTION = "deduction"
        FROZEN = "frozen", "Payout frozen"
        PAID = "paid", "Payout paid"
        FAILED = "failed", "Payout failed"

    # How each kind changes what its person has earned, and what stands in their balance.
    EARNS = {"work": 1, "bonus": 1, "top-up": 1, "correction": 1, "reversal": -1, "deduction": -1}
    OWES = {**EARNS, "frozen": -1, "failed": 1}

    key = models.CharField(max_length=100, unique=True)  # names the decision that caused it
    kind = models.CharField(max_length=10, choices=Kind)
    source = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    target = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    amount = models.PositiveBigIntegerField()
    memo = models.CharField(max_length=200)
    reference = models.CharField(max_length=100, blank=True)  # the work, or the line of a payout
    author = models.ForeignKey(  # who decided, where it was not the rules
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)

    # Repeated from the accounts and the time, so that statements and reports read one index.
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    month = models.DateField()

    class Meta:
        indexes = [
            models.Index(fields=["user", "id"], name="transfer_by_user"),
            models.Index(fields=["dataset", "id"], name="transfer_by_dataset"),
            models.Index(
                fields=["dataset", "month", "kind", "user", "amount"], name="transfer_by_month"
            ),
            models.Index(
                fields=["dataset", "kind", "id"],
                condition=Q(author__isnull=False),
                name="transfer_by_hand",
            ),
            models.Index(fields=["reference"], name="transfer_by_reference"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(amount__gt=0) & ~Q(source=F("target")), name="moves_money"
            )
        ]

    @property
    def earned(self) -> int:
        return self.EARNS.get(self.kind, 0) * self.amount

    @property
    def owed(self) -> int:
        return self.OWES.get(self.kind, 0) * self.amount
