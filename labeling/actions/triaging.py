"""Review goes where the risk is. This only moves answers to and from review: it rejects none."""

import random
from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from curation.models import Dataset, Role
from curation.splits import Split, split_for
from fastorm.reads import prepared
from fastorm.writes import store
from labeling import record
from labeling.actions import flow, verdicts
from labeling.actions.answering import may_go_unreviewed
from labeling.models import Policy, Standing, Submission, Task
from labeling.queries.quality import policy_of, record_of, standing_of
from labeling.queries.work import untriaged
from payments.actions import reserving
from payments.models import Terms

Judge = Submission.Judge
AT_ONCE = 20  # claims and answers wait meanwhile
URGENT = 0.05  # a smaller risk takes its turn with appeals and audits


class Evidence(NamedTuple):
    """What a model makes of an answer."""

    odds: float = 1  # multiplies the odds that it is wrong
    flag: str = ""  # a sentence for a reviewer, who then always sees the answer


@transaction.atomic
def triage(dataset: Dataset, weigh: Callable[[Submission], Evidence]) -> int:
    """Give new answers their risk. `weigh` sees none that is or would be held out."""
    terms, policy = reserving.lock_terms(dataset), policy_of(dataset)
    found = _new_answers(dataset)
    authors = {submission.author for submission in found}
    standings = {author.pk: standing_of(dataset, author, Role.CONTRIBUTOR) for author in authors}
    errors = {pk: record.error_rate(record_of(standing)) for pk, standing in standings.items()}
    for submission in found:
        submission.dataset = dataset
        odds, flag = weigh(submission) if _is_for_training(submission) else Evidence()
        error = errors[submission.author_id]
        risk = error * odds / (error * odds + 1 - error)
        store(submission, risk=risk, flag=flag)
        if flag or odds != 1:
            share = 1 if flag else record.share_to_review(risk, policy)
            _resample(terms, policy, standings[submission.author_id], submission, share)
        if flag or risk >= URGENT:  # still after those that keep their author waiting, at -1
            for review in _unranked_reviews(submission):
                store(review, rank=-min(max(round(risk, 1), URGENT), 1 - URGENT))
    return len(found)


@prepared
def _new_answers(dataset: Dataset) -> QuerySet[Submission]:
    new = untriaged().filter(dataset=dataset).order_by("id")
    return new.select_related("assignment", "author", "task__example")[:AT_ONCE]


@prepared
def _unranked_reviews(submission: Submission) -> QuerySet[Task]:
    return Task.objects.filter(submission=submission, kind=Task.Kind.REVIEW, rank=0)


def _is_for_training(submission: Submission) -> bool:
    if example := submission.task.example:
        return example.split == Split.TRAIN and not submission.task.is_gold
    return split_for(submission.dataset.key_of(submission.input)) == Split.TRAIN


def _resample(
    terms: Terms, policy: Policy, standing: Standing, submission: Submission, share: float
) -> None:
    """It was drawn by its author's record alone. Draw again, so that its chance is `share`."""
    drawn = standing.review_share
    if submission.judge == Judge.RECORD:
        if share == 1 or random.random() * (1 - drawn) < share - drawn:
            verdicts.hand_to_reviewers(terms, submission)
    elif random.random() * drawn >= share and _may_be_spared(policy, standing, submission):
        flow.cancel_reviews(terms, submission)
        store(submission, judge=Judge.RECORD, due_at=submission.submitted_at + flow.GRACE)


def _may_be_spared(policy: Policy, standing: Standing, submission: Submission) -> bool:
    """Not if it has been in review before, or taking it back would be a way out."""
    reviews = submission.review_tasks.all()
    return (
        standing.review_share < 1
        and [(task.state, task.barred_id) for task in reviews[:2]] == [(Task.State.OPEN, None)]
        and not submission.past_reviews
        and policy.overlap == 1
        and submission.task.kind == Task.Kind.ANSWER
        and may_go_unreviewed(standing)
    )
