from django.db import models
from django.db.models import F, Q

from accounts.models import User
from curation.models import Dataset
from payments.money import format_amount


class Terms(models.Model):
    """What a dataset pays, and how much of its budget is spoken for."""

    RATES = (
        "rate",
        "propose_rate",
        "relabel_rate",
        "review_rate",
        "length_rate",
        "review_length_rate",
    )
    AMOUNTS = (*RATES, "budget", "hourly_target")
    DAYS = ("review_days", "appeal_days")

    dataset = models.OneToOneField(Dataset, models.PROTECT, related_name="terms")
    rate = models.PositiveBigIntegerField("rate", default=0)
    propose_rate = models.PositiveBigIntegerField("proposal rate", null=True)  # none: as `rate`
    relabel_rate = models.PositiveBigIntegerField("relabel rate", null=True)
    review_rate = models.PositiveBigIntegerField("review rate", default=0)
    length_rate = models.PositiveBigIntegerField("length rate", default=0)  # per 1,000 characters
    review_length_rate = models.PositiveBigIntegerField("review length rate", default=0)
    budget = models.PositiveBigIntegerField("budget", null=True)  # none: no limit
    hourly_target = models.PositiveBigIntegerField("hourly target", null=True)
    review_days = models.PositiveSmallIntegerField("review deadline", default=7)
    appeal_days = models.PositiveSmallIntegerField("time to appeal", default=7)

    committed = models.PositiveBigIntegerField(default=0)  # reserved or already earned
    ran_out_at = models.DateTimeField(null=True)  # when the owners were told

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(budget=None) | Q(committed__lte=F("budget")), name="within_budget"
            )
        ]

    def price(self, kind: str, input: str) -> int:
        rate, length_rate = {
            "answer": (self.rate, self.length_rate),
            "relabel": (self.relabel_rate, self.length_rate),
            "propose": (self.propose_rate, 0),  # its author chooses the length
            "review": (self.review_rate, self.review_length_rate),
        }[kind]
        return (self.rate if rate is None else rate) + length_rate * len(input) // 1000

    @property
    def is_paid(self) -> bool:
        """False for a volunteer dataset: it offers nothing, and owes nothing from before."""
        return bool(self.committed) or any(getattr(self, name) for name in self.RATES)

    @property
    def left(self) -> int | None:
        return None if self.budget is None else self.budget - self.committed

    def affords(self, amount: int) -> bool:
        return self.left is None or amount <= self.left

    def as_texts(self) -> dict[str, str]:
        """The settings, as `set_terms` takes them."""
        amounts = {name: getattr(self, name) for name in self.AMOUNTS}
        texts = {
            name: "" if each is None else format_amount(each) for name, each in amounts.items()
        }
        return texts | {name: str(getattr(self, name)) for name in self.DAYS}


class Reservation(models.Model):
    """Part of the budget, set aside for work until it is paid or comes to nothing."""

    reference = models.CharField(max_length=100, unique=True)
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    amount = models.PositiveBigIntegerField()
    # Its author, while the work is handed in and waits for a decision.
    awaited_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
