from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset


class Terms(models.Model):
    """What a dataset pays, and how much of its budget is spoken for."""

    dataset = models.OneToOneField(Dataset, models.PROTECT, related_name="+")
    rate = models.PositiveBigIntegerField(default=0)
    review_rate = models.PositiveBigIntegerField(default=0)
    budget = models.PositiveBigIntegerField(null=True)  # none: no limit
    committed = models.PositiveBigIntegerField(default=0)  # reserved or already earned

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(budget=None) | Q(committed__lte=F("budget")), name="within_budget"
            )
        ]

    def affords(self, amount: int) -> bool:
        return self.budget is None or self.committed + amount <= self.budget


class Reservation(models.Model):
    """Part of the budget, set aside for work until it is paid or comes to nothing."""

    reference = models.CharField(max_length=100, unique=True)
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    amount = models.PositiveBigIntegerField()
    awaited_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+"
    )  # if handed in


class Account(models.Model):
    class Kind(models.TextChoices):
        SPENDING = "spending"  # a dataset's: it falls below zero as people earn
        OWED = "owed"  # a person's earnings in one dataset

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    balance = models.BigIntegerField(default=0)  # always the sum of its transfers

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "kind", "user"], name="one_account_each"),
            models.UniqueConstraint(
                fields=["dataset", "kind"], condition=Q(user=None), name="one_dataset_account"
            ),
        ]


class Transfer(models.Model):
    """A line of the ledger. The database refuses to change or delete one."""

    key = models.CharField(max_length=100, unique=True)  # names the decision that caused it
    source = models.ForeignKey(Account, models.PROTECT, related_name="+")
    target = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    amount = models.PositiveBigIntegerField()
    memo = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["target", "id"], name="transfer_by_target")]
        constraints = [
            models.CheckConstraint(
                condition=Q(amount__gt=0) & ~Q(source=F("target")), name="moves_money"
            )
        ]
