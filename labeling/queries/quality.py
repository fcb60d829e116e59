from django.db.models import QuerySet

from accounts.models import User
from curation.models import Dataset, Example, Role, Status
from labeling.models import Assignment, Exemplar, Policy, Standing


def policy_of(dataset: Dataset) -> Policy:
    return Policy.objects.filter(dataset=dataset).first() or Policy(dataset=dataset)


def standing_of(dataset: Dataset, user: User, role: str) -> Standing:
    person = {"dataset": dataset, "user": user, "role": role}
    if standing := Standing.objects.filter(**person).first():
        return standing
    is_stranger = dataset.memberships.filter(user=user, is_self_joined=True).exists()
    return Standing(**person, is_stranger=is_stranger)


def owns(user: User, dataset: Dataset) -> bool:
    return user.is_site_owner or dataset.memberships.filter(user=user, role=Role.OWNER).exists()


def exemplars_of(dataset: Dataset, use: Exemplar.Use) -> QuerySet[Example]:
    chosen = Exemplar.objects.filter(dataset=dataset, use=use).values("example")
    return Example.objects.filter(pk__in=chosen, status=Status.ACCEPTED)


def unseen_gold(dataset: Dataset, user: User) -> Example | None:
    seen = Assignment.objects.filter(user=user, dataset=dataset, task__example__isnull=False)
    gold = exemplars_of(dataset, Exemplar.Use.GOLD).exclude(pk__in=seen.values("task__example"))
    return gold.order_by("?").first()


def judged_work(standing: Standing) -> QuerySet[Assignment]:
    """The person's record, newest first."""
    return Assignment.objects.filter(
        user=standing.user_id,
        dataset=standing.dataset_id,
        role=standing.role,
        pk__gt=standing.record_after,
        is_right__isnull=False,
    ).order_by("-id")
