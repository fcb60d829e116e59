"""Which task a person gets next, and why they may get none."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.lookups import IsNull
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset, Example, Role, Status
from fastorm.reads import prepared
from labeling.models import (
    IN_HAND,
    UNDECIDED,
    Assignment,
    Exemplar,
    Policy,
    Standing,
    Submission,
    Task,
)
from labeling.queries.quality import owns, policy_of, standing_of
from payments.models import Terms
from payments.queries import terms_of

SKIP_LASTS = timedelta(hours=1)
NEWCOMER_MOST_WAITING = 100
MOST_WAITING = 1000


@dataclass(frozen=True)
class Obstacle:
    code: str
    title: str
    advice: str

    def __str__(self) -> str:
        return f"{self.title}. {self.advice}"


OUT_OF_BUDGET = Obstacle(
    "budget",
    "New work is paused",
    "This dataset's budget is used up, and its owners know. "
    "What you handed in will still be reviewed and paid.",
)


def next_task(dataset: Dataset, user: User, role: str, *, reserved: bool = False) -> Task | None:
    """With `reserved`, only a review whose pay is already set aside."""
    find = _next_review if role == Role.REVIEWER else _next_to_answer
    if reserved:
        find = _next_reserved_review
    if task := find.first(dataset, user, timezone.now() - SKIP_LASTS):
        task.dataset = dataset
    return task


def _none_of(rows: QuerySet[Any]) -> Case:
    """Looked up for each task. Of NOT EXISTS, PostgreSQL makes a join that reads every row.

    Without the CASE, it would expect next to no task to pass, and not stop at the first.
    """
    return Case(When(IsNull(Subquery(rows.values("pk")[:1]), True), then=True), default=False)


def _untried(dataset: Dataset, user: User, skipped_since: datetime, role: str) -> QuerySet[Task]:
    tried = Q(state__in=["finished", "revising", "reported"]) | Q(
        state=Assignment.State.SKIPPED, expires_at__gt=skipped_since
    )
    theirs = Assignment.objects.alias(person=F("user") + 0)  # found by its task, not its person
    tasks = Task.objects.filter(dataset=dataset, role=role, state=Task.State.OPEN)
    tasks = tasks.filter(_none_of(theirs.filter(tried, task=OuterRef("pk"), person=user)))
    return tasks.filter(Q(barred=None) | ~Q(barred=user)).order_by("rank", "id")


def _reviews_for(dataset: Dataset, user: User, skipped_since: datetime) -> QuerySet[Task]:
    """Not of a task that this person has an undecided answer to, nor an audit of their label."""
    answers = Submission.objects.alias(person=F("author") + 0)
    own = answers.filter(task=OuterRef("submission__task"), person=user, status__in=UNDECIDED)
    audited = answers.filter(task__example=OuterRef("example"), person=user, status="approved")
    tasks = _untried(dataset, user, skipped_since, Role.REVIEWER)
    return tasks.filter(_none_of(own)).filter(_none_of(audited)).select_related("submission__task")


@prepared
def _next_to_answer(dataset: Dataset, user: User, skipped_since: datetime) -> QuerySet[Task]:
    """Not a task of which this person has seen an answer as its reviewer."""
    reviews = Assignment.objects.alias(person=F("user") + 0)
    seen = reviews.filter(task__submission__task=OuterRef("pk"), person=user)
    tasks = _untried(dataset, user, skipped_since, Role.CONTRIBUTOR).filter(_none_of(seen))
    return tasks.select_related("example")[:1]


@prepared
def _next_review(dataset: Dataset, user: User, skipped_since: datetime) -> QuerySet[Task]:
    return _reviews_for(dataset, user, skipped_since)[:1]


@prepared
def _next_reserved_review(dataset: Dataset, user: User, skipped_since: datetime) -> QuerySet[Task]:
    return _reviews_for(dataset, user, skipped_since).exclude(slot="")[:1]


@prepared
def leases_of(dataset: Dataset, user: User, role: str) -> QuerySet[Assignment]:
    theirs = Assignment.objects.filter(user=user, dataset=dataset, role=role, state__in=IN_HAND)
    return theirs.select_related("task__submission__task")


@prepared
def overdue_leases(dataset: Dataset, now: datetime) -> QuerySet[Assignment]:
    overdue = Assignment.objects.filter(dataset=dataset, state__in=IN_HAND, expires_at__lt=now)
    return overdue.order_by("expires_at")[:20]  # no claim ends more


def is_still_wanted(task: Task) -> bool:
    if task.is_gold or task.kind == Task.Kind.PROPOSE:
        return False
    example = Example.objects.filter(pk=task.example_id or 0)
    match task.kind:
        case Task.Kind.ANSWER:
            return example.filter(status=Status.UNLABELLED).exists()
        case Task.Kind.RELABEL:  # it would show the answer to gold
            unchanged = example.filter(change=task.questioned_id or 0)
            return unchanged.exclude(exemplar__use=Exemplar.Use.GOLD).exists()
    return True


def may_fund(terms: Terms, policy: Policy, task: Task, user: User, input: str) -> bool:
    """An answer needs its reviews too. An owner may still review when the budget is out."""
    review = terms.price("review", input)
    if task.role == Role.REVIEWER:
        return bool(task.slot) or terms.affords(review) or owns(user, terms.dataset)
    return terms.affords(terms.price(task.kind, input) + policy.reviews * review)


def count_undecided(dataset: Dataset, author: User) -> int:
    return _undecided.first(dataset, author) or 0


@prepared
def _undecided(dataset: Dataset, author: User) -> QuerySet[Submission, int]:
    waiting = Submission.objects.filter(dataset=dataset, author=author, status__in=UNDECIDED)
    return waiting.values("author").annotate(count=Count("*")).values_list("count", flat=True)


def obstacle_for(standing: Standing, policy: Policy, waiting: int) -> Obstacle | None:
    """What keeps this person from new work, with so many of their answers waiting."""
    if standing.paused_at:
        advice = f"{standing.pause_reason} An owner can let you go on, and so can a won appeal."
        return Obstacle("paused", "Your work here is paused", advice)
    if standing.is_stranger and not standing.is_qualified and 0 < policy.qualification <= waiting:
        advice = "You can go on as soon as a reviewer has looked at them."
        return Obstacle("qualifying", f"Your first {waiting} answers are being checked", advice)
    most = NEWCOMER_MOST_WAITING if standing.is_newcomer else MOST_WAITING
    if waiting >= most and not owns(standing.user, standing.dataset):
        advice = "That is the most that may wait. You can go on once some have been reviewed."
        return Obstacle("waiting", f"{waiting:,} of your answers wait for review", advice)
    return None


def why_none(dataset: Dataset, user: User, role: str) -> Obstacle | None:
    """Why asking for a task would give this person none."""
    is_review = role == Role.REVIEWER
    waiting = 0 if is_review else count_undecided(dataset, user)
    policy, terms = policy_of(dataset), terms_of(dataset)
    if obstacle := obstacle_for(standing_of(dataset, user, role), policy, waiting):
        return obstacle
    if task := next_task(dataset, user, role):
        is_funded = may_fund(terms, policy, task, user, task.input)
        is_funded = is_funded or (is_review and bool(next_task(dataset, user, role, reserved=True)))
        return None if is_funded else OUT_OF_BUDGET
    title = "Nothing to review" if is_review else "No task for you right now"
    left = Task.objects.filter(dataset=dataset, role=role, state__in=["open", "held"])
    if is_review and left.filter(kind=Task.Kind.APPEAL, barred=user, state="open").exists():
        advice = (
            "A decision of yours is appealed, which another reviewer or an owner has to judge. "
            "If nobody does by the review deadline, the answer is paid."
        )
        return Obstacle("taken", title, advice)
    if left.exists():
        yours = "your own work" if is_review else "one that you have tried"
        advice = f"What is left is with other people, is {yours}, or you have just skipped it."
        return Obstacle("taken", title, advice)
    if is_review:
        return Obstacle("done", title, "Answers appear here as contributors hand them in.")
    return Obstacle("done", title, "Every input has an answer.")
