"""What an hour of work really earns: the pay for decided tasks, over all the time they took."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Min, Q, QuerySet, Sum

from accounts.models import User
from curation.models import Dataset, Role
from labeling.models import Assignment
from payments.models import Transfer
from payments.money import rounded
from payments.queries.payouts import datasets_paying

HOUR = 3600
ROLES = (Role.CONTRIBUTOR, Role.REVIEWER)
LATEST_TASKS = 500  # for a person's own page, which must stay quick after years of work

# Of a finished assignment; see Submission.is_paid.
IS_PAID = (
    Q(role=Role.REVIEWER)
    | Q(submission__keeps_pay=True)
    | Q(submission__status__in=["approved", "outvoted"])
    | Q(submission__status="waiting", submission__due_at=None)  # returned to review by a pause
)
IS_REJECTED = Q(submission__status__in=["rejected", "appealed"], submission__keeps_pay=False)
IS_NO_SPAM = Q(role=Role.REVIEWER) | Q(submission__is_spam=False)
IS_COUNTED = Q(state="finished") & (IS_PAID | IS_REJECTED) & IS_NO_SPAM


@dataclass
class Hours:
    tasks: int
    rejected: int
    time: float  # in seconds
    pay: int
    topped_up: int

    @property
    def rate(self) -> int | None:
        return rounded(round((self.pay + self.topped_up) * HOUR / self.time)) if self.time else None


def decided_work(dataset: Dataset) -> QuerySet[Assignment]:
    """Rejected work counts, and spam does not."""
    return Assignment.objects.filter(IS_COUNTED, dataset=dataset)


def sums() -> dict[str, Any]:
    return {
        "tasks": Count("*"),
        "rejected": Count("pk", filter=IS_REJECTED),
        "time": Sum("seconds", default=0),
        "pay": Sum("price", filter=IS_PAID, default=0),
    }


def top_ups_in(dataset: Dataset) -> QuerySet[Transfer]:
    return Transfer.objects.filter(dataset=dataset, kind=Transfer.Kind.TOP_UP, author__isnull=False)


def paid_datasets_with(user: User) -> list[Dataset]:
    """Where this person is a member, or has earned something."""
    datasets = datasets_paying(user).filter(terms__isnull=False).select_related("terms")
    return [dataset for dataset in datasets.order_by("name") if dataset.terms.is_paid]


def hours_of(user: User, dataset: Dataset) -> Hours:
    """Over their latest answers and their latest reviews."""
    theirs = Assignment.objects.filter(user=user, dataset=dataset).order_by("-pk")
    ids = theirs.values_list("pk", flat=True)
    latest = [pk for role in ROLES for pk in ids.filter(role=role)[:LATEST_TASKS]]
    # By their ids alone: with the dataset in the query, SQLite reads all of its assignments.
    work = Assignment.objects.filter(IS_COUNTED, pk__in=latest)
    found = work.aggregate(**sums(), since=Min("claimed_at"))
    since, topped_up = found.pop("since"), 0
    if since:
        top_ups = top_ups_in(dataset).filter(user=user, created_at__gt=since)
        topped_up = top_ups.aggregate(sum=Sum("amount", default=0))["sum"]
    return Hours(**found, topped_up=topped_up)
