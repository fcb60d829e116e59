"""What an owner decides about quality: the policy, gold and worked examples."""

from typing import Any

import regex
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, QuerySet

from curation.models import Dataset, Example, Role, Status
from curation.splits import Split
from curation.validation import save_checked
from labeling import record
from labeling.actions import flow, verdicts
from labeling.actions.opening import call_off_relabels
from labeling.actions.reviewing import conclude_by
from labeling.models import Exemplar, Policy, Review, Standing, Submission, Task
from labeling.models.quality import MOST_REASONS
from labeling.queries.backlog import waiting_tasks
from labeling.queries.quality import exemplars_of, policy_of, record_of
from labeling.queries.work import reviews_of
from payments.actions import reserving
from payments.models import Terms

MOST_EXEMPLARS = {Exemplar.Use.GOLD: 10_000, Exemplar.Use.WORKED: 10}


@transaction.atomic
def set_policy(dataset: Dataset, **settings: Any) -> Policy:
    terms, policy = reserving.lock_terms(dataset), policy_of(dataset)
    changed = {name for name, value in settings.items() if getattr(policy, name) != value}
    if any(value != value for value in settings.values()):
        raise ValidationError("NaN is not a number.")
    save_checked(policy, **settings)
    _check(dataset, policy)
    if "overlap" in changed:  # answers collected under the old rule
        collected = Submission.objects.filter(dataset=dataset, status="waiting", judge="peers")
        for submission in collected:
            verdicts.hand_to_reviewers(terms, submission)
            flow.advance(submission.task, policy)
    if "reviews" in changed:
        _accept_approved_enough(terms, policy)
    if changed & {"proven_after", "tolerated_error"}:
        for standing in Standing.objects.filter(dataset=dataset):
            record.grade(standing, record_of(standing), policy)
            standing.save()
    return policy


@transaction.atomic
def vouch_for(dataset: Dataset, examples: QuerySet[Example], use: Exemplar.Use) -> int:
    """Make accepted examples gold or worked examples. Returns how many of them could be."""
    reserving.lock_terms(dataset)
    examples = examples.filter(status=Status.ACCEPTED)
    if use == Exemplar.Use.WORKED and examples.exclude(split=Split.TRAIN).exists():
        raise ValidationError("A held-out example cannot be shown. Choose from the train split.")
    ids = list(examples.values_list("pk", flat=True))
    Exemplar.objects.filter(example__in=ids).delete()
    Exemplar.objects.bulk_create(Exemplar(dataset=dataset, example_id=pk, use=use) for pk in ids)
    if exemplars_of(dataset, use).count() > MOST_EXEMPLARS[use]:
        raise ValidationError(f"A dataset has at most {MOST_EXEMPLARS[use]:,} {use} examples.")
    if use == Exemplar.Use.GOLD:  # a relabel task would show the answer
        call_off_relabels(examples)
    return len(ids)


def stop_vouching(examples: QuerySet[Example]) -> int:
    return Exemplar.objects.filter(example__in=examples).delete()[0]


def _accept_approved_enough(terms: Terms, policy: Policy) -> None:
    waiting = waiting_tasks(terms.dataset, Role.REVIEWER).filter(kind=Task.Kind.REVIEW)
    for task in waiting.alias(done=Count("assignments__review")).filter(done__gte=policy.reviews):
        verdict = Review.objects.filter(assignment__task=task).latest("id")
        if submission := verdict.submission:
            flow.cancel_reviews(terms, submission)
            conclude_by(terms, policy, verdict, submission, reviews_of(submission))


def _check(dataset: Dataset, policy: Policy) -> None:
    if policy.overlap > 1 and not dataset.traits.is_exact:
        raise ValidationError("Two rewrites never agree, so ask for more approvals instead.")
    if 0 < policy.longest < policy.shortest:
        raise ValidationError("The fewest characters cannot be more than the most.")
    if len(policy.saved_reasons) > MOST_REASONS:
        raise ValidationError(f"There can be at most {MOST_REASONS} saved reasons.")
    try:
        regex.compile(policy.pattern)
    except (regex.error, RecursionError) as error:
        raise ValidationError(f"The pattern is not a regular expression: {error}.") from None
