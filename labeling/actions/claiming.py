"""Handing out tasks."""

import random

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset, Role
from fastorm.writes import insert, store
from labeling import slips
from labeling.actions.flow import LEASE, give_back, lock
from labeling.models import IN_HAND, Assignment, Policy, Standing, Task
from labeling.queries.quality import owns, policy_of, standing_of, unseen_gold
from labeling.queries.queue import (
    SKIP_LASTS,
    count_undecided,
    leases_of,
    may_fund,
    next_task,
    obstacle_for,
    overdue_leases,
)
from payments.actions import reserving
from payments.models import Terms

MOST_AT_ONCE = 20
ENDED_BY_A_CLAIM = 3  # overdue leases: after a quiet night there may be thousands
QUALIFYING_SKIPS = 3
STRANGER_GOLD_PERCENT = 25  # so that junk is noticed before the review deadline pays for it


def claim(dataset: Dataset, user: User, role: str) -> Assignment | None:
    """The task that this person holds, or else the next. `why_none` explains a None."""
    return next(iter(claim_several(dataset, user, role, 1)), None)


@transaction.atomic
def claim_several(dataset: Dataset, user: User, role: str, count: int) -> list[Assignment]:
    terms = reserving.lock_terms(dataset)
    held = _keep_or_expire(terms, dataset, user, role, count)[:count]
    if len(held) == count:
        return held
    policy, standing = policy_of(dataset), standing_of(dataset, user, role)
    waiting = count_undecided(dataset, user) if role == Role.CONTRIBUTOR else 0
    if obstacle_for(standing, policy, waiting):
        return held
    if standing.pk is None:
        standing.save()
    while len(held) < count and (task := _next_task(terms, policy, user, role)):
        if _is_time_for_gold(standing, policy, waiting + len(held)):
            gold = _gold_task(dataset, user, role)
            task = gold if gold and may_fund(terms, policy, gold, user, gold.input) else task
        if not (assignment := assign(terms, policy, task, user, task.input)):
            break
        held.append(assignment)
    return held


def assign(terms: Terms, policy: Policy, task: Task, user: User, input: str) -> Assignment | None:
    """Fix the price and reserve it, with that of its reviews. None if the budget is too small."""
    is_review = task.role == Role.REVIEWER
    review_price = terms.price("review", input)
    price = review_price if is_review else terms.price(task.kind, input)
    if not is_review and not may_fund(terms, policy, task, user, input):
        reserving.note_out_of_budget(terms)
        return None
    store(task if task.pk else insert(task), state=Task.State.HELD)
    assignment = Assignment(dataset=task.dataset, task=task, user=user, role=task.role, price=price)
    assignment.expires_at = timezone.now() + LEASE
    insert(assignment)
    if is_review:
        store(assignment, price=reserving.move(terms, task.slot, assignment.reference, price))
    else:
        slots = dict.fromkeys(map(assignment.review_slot, range(policy.reviews)), review_price)
        reserving.reserve(terms, {assignment.reference: price, **slots})
    return assignment


def renew(assignment: Assignment) -> None:
    until = timezone.now() + LEASE
    lease = Assignment.objects.filter(pk=assignment.pk, state__in=IN_HAND, expires_at__lt=until)
    if lease.update(expires_at=until):
        assignment.expires_at = until


@transaction.atomic
def skip(assignment: Assignment) -> None:
    terms = lock(assignment)
    if assignment.state in IN_HAND:
        check_may_pass_over(assignment)
        give_back(terms, assignment, Assignment.State.SKIPPED)


def check_may_pass_over(assignment: Assignment) -> None:
    """Or else someone could leaf through the gold, and get round the qualification."""
    dataset, user, role = assignment.dataset, assignment.user, assignment.role
    if assignment.task.is_gold and not standing_of(dataset, user, role).is_qualified:
        theirs = Assignment.objects.filter(user=user, dataset=dataset, role=role)
        passed = theirs.filter(task__is_gold=True, state__in=["skipped", "reported"])
        if passed.count() >= QUALIFYING_SKIPS:
            raise ValidationError(
                f"You can pass over only {QUALIFYING_SKIPS} of your first tasks. Do your best.",
                code="conflict",
            )


def _keep_or_expire(
    terms: Terms, dataset: Dataset, user: User, role: str, wanted: int
) -> list[Assignment]:
    """A lease runs out only when someone else comes for work, so a late answer is rarely lost."""
    kept = leases_of(dataset, user, role)
    for lease in kept:
        lease.dataset = dataset
        renew(lease)
    for lease in overdue_leases(dataset, timezone.now())[: max(wanted, ENDED_BY_A_CLAIM)]:
        lease.dataset = dataset
        give_back(terms, lease, Assignment.State.EXPIRED)
    return sorted(kept, key=lambda lease: lease.pk)


def _next_task(terms: Terms, policy: Policy, user: User, role: str) -> Task | None:
    task = next_task(terms.dataset, user, role)
    if task and role == Role.REVIEWER and not may_fund(terms, policy, task, user, task.input):
        reserving.note_out_of_budget(terms)
        return next_task(terms.dataset, user, role, reserved=True)
    return task


def _is_time_for_gold(standing: Standing, policy: Policy, unjudged: int) -> bool:
    is_qualifying = not standing.is_qualified and unjudged < policy.qualification
    percent: int = policy.gold_percent
    if percent and standing.is_stranger and standing.is_newcomer:
        percent = max(percent, STRANGER_GOLD_PERCENT)
    return is_qualifying or random.random() < percent / 100


def _gold_task(dataset: Dataset, user: User, role: str) -> Task | None:
    example = unseen_gold.first(dataset, user, timezone.now() - SKIP_LASTS)
    if example is None or owns(user, dataset):
        return None
    task = Task(dataset=dataset, role=role, kind=Task.Kind.ANSWER, example=example, is_gold=True)
    if role == Role.REVIEWER:
        spoil = slips.with_slip if dataset.traits.is_exact else slips.cut_short
        task.kind, task.slot = Task.Kind.REVIEW, ""
        task.shown = spoil(example.outputs) if random.random() < 0.5 else example.outputs[0]
    return task
