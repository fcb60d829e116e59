from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import User
from curation.models import Dataset, Example, Role, Status
from fastorm.reads import prepared
from labeling.models import Assignment, Exemplar, Policy, Standing
from labeling.record import REMEMBERED

TASKS_REMEMBERED = 2000  # after so many, a person may meet the same gold again


@prepared
def _policy(dataset: Dataset) -> QuerySet[Policy]:
    return Policy.objects.filter(dataset=dataset)


@prepared
def _standing(dataset: Dataset, user: User, role: str) -> QuerySet[Standing]:
    return Standing.objects.filter(dataset=dataset, user=user, role=role)


def policy_of(dataset: Dataset) -> Policy:
    return _policy.first(dataset) or Policy(dataset=dataset)


def standing_of(dataset: Dataset, user: User, role: str) -> Standing:
    standing = _standing.first(dataset, user, role)
    if standing is None:
        is_stranger = dataset.memberships.filter(user=user, is_self_joined=True).exists()
        standing = Standing(role=role, is_stranger=is_stranger)
    elif standing.is_stranger and standing.is_newcomer:  # an owner may have vouched for them since
        vouched = dataset.memberships.filter(user=user, is_self_joined=False)
        standing.is_stranger = not vouched.exists()
    standing.dataset, standing.user = dataset, user
    return standing


def owns(user: User, dataset: Dataset) -> bool:
    return user.is_site_owner or dataset.memberships.filter(user=user, role=Role.OWNER).exists()


def exemplars_of(dataset: Dataset, use: Exemplar.Use) -> QuerySet[Example]:
    chosen = Exemplar.objects.filter(dataset=dataset, use=use).values("example")
    return Example.objects.filter(pk__in=chosen, status=Status.ACCEPTED)


@prepared
def unseen_gold(dataset: Dataset, user: User, skipped_since: datetime) -> QuerySet[Example]:
    """Gold that was skipped or left comes back, or it could be used up by skipping."""
    latest = Assignment.objects.filter(user=user, dataset=dataset).order_by("-id")
    seen = Assignment.objects.filter(
        ~Q(state__in=["skipped", "expired", "cancelled"]) | Q(expires_at__gt=skipped_since),
        pk__in=latest.values("pk")[:TASKS_REMEMBERED],
        task__example__isnull=False,
    )
    gold = exemplars_of(dataset, Exemplar.Use.GOLD).exclude(pk__in=seen.values("task__example"))
    return gold.order_by("?")[:1]


class Mark(NamedTuple):
    assignment_id: int
    is_right: bool
    is_gold: bool


def judged_work(standing: Standing) -> list[Mark]:
    """The person's record, newest first."""
    marks = _marks(standing.dataset_id, standing.user_id, standing.role, standing.record_after)
    return list(map(Mark._make, marks))


@prepared
def _marks(dataset_id: int, user_id: int, role: str, after: int) -> QuerySet[Assignment, Any]:
    theirs = Assignment.objects.filter(user=user_id, dataset=dataset_id, role=role, pk__gt=after)
    judged = theirs.filter(is_right__isnull=False).order_by("-id")
    return judged.values_list("pk", "is_right", "task__is_gold")[:REMEMBERED]


def record_of(standing: Standing) -> list[bool]:
    return [mark.is_right for mark in judged_work(standing)]
