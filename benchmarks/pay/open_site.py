"""A month on an open site, played through the real actions. Django must be set up first."""

import json
import random
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import time_machine
from django.utils import timezone

from accounts.actions import find_or_add_user
from accounts.models import User
from curation.actions.datasets import create_dataset
from curation.actions.members import add_member
from curation.models import Dataset
from curation.queries.examples import examples_of
from dashboard.curating import import_path
from labeling.actions.answering import submit
from labeling.actions.appealing import appeal
from labeling.actions.claiming import claim
from labeling.actions.policy import vouch_for
from labeling.actions.reviewing import review
from labeling.actions.settling import settle_due
from labeling.models import Assignment, Exemplar, Submission
from payments.actions.terms import set_terms
from payments.queries.earnings import transfers_of

JUNK = "asdf"
REVIEWER_ERROR = 0.03
GOLD = 30


@dataclass(frozen=True)
class Scenario:
    name: str
    has_reviewers: bool = True
    has_gold: bool = False
    honest_answers: int = 0  # that each account gives before it turns to junk
    a_day: int = 0  # answers of each account, if it goes more slowly than the honest person


@dataclass(frozen=True)
class Outcome:
    junk: int  # answers that the site let them hand in
    junk_accepted: int
    junk_pay: int
    review_pay: int  # for looking at the junk and at its appeals
    honest_pay: int  # of one person who answers at the same pace, and rightly


def play(
    scenario: Scenario, folder: Path, *, accounts: int, a_day: int, days: int, seed: int
) -> Outcome:
    random.seed(seed)
    dataset = _open_dataset(scenario, folder, tasks=a_day * (days + 2 * accounts))
    reviewers = [add_member(dataset, f"reviewer-{n}@example.com", "reviewer").user for n in "ab"]
    honest, *spammers = (_sign_up(dataset, number) for number in range(accounts + 1))
    junk = Submission.objects.filter(dataset=dataset, output=JUNK)

    with time_machine.travel(timezone.now()) as clock:
        for _ in range(days):
            _work(dataset, honest, a_day, honest_answers=a_day * days)
            for spammer in spammers:
                _work(dataset, spammer, scenario.a_day or a_day, scenario.honest_answers)
            for rejected in junk.filter(status="rejected"):
                if rejected.may_be_appealed:
                    appeal(rejected, "It is right.")
            while scenario.has_reviewers and any([_review(dataset, each) for each in reviewers]):  # noqa: C419
                pass
            clock.shift(timedelta(days=1))
            while settle_due():
                pass

    references = {submission.assignment.reference for submission in junk}
    theirs = [transfer for spammer in spammers for transfer in transfers_of(spammer)]
    reviews = Assignment.objects.filter(task__submission__in=junk, state="finished")
    return Outcome(
        junk=len(references),
        junk_accepted=examples_of(dataset).filter(output=JUNK).count(),
        junk_pay=sum(transfer.earned for transfer in theirs if transfer.reference in references),
        review_pay=sum(review.price for review in reviews),
        honest_pay=sum(transfer.earned for transfer in transfers_of(honest)),
    )


def _answer_to(input: str) -> str:
    return input[::-1]


def _open_dataset(scenario: Scenario, folder: Path, tasks: int) -> Dataset:
    dataset = create_dataset(None, name=f"open-{Dataset.objects.count()}")
    rows = [{"input": f"gold {n}", "output": _answer_to(f"gold {n}")} for n in range(GOLD)]
    rows += [{"input": f"task {n}"} for n in range(tasks)]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    import_path(dataset, folder / "rows.jsonl")
    dataset.refresh_from_db()
    if scenario.has_gold:
        vouch_for(dataset, examples_of(dataset), Exemplar.Use.GOLD)
    set_terms(dataset, rate="0.30", review_rate="0.05")
    return dataset


def _sign_up(dataset: Dataset, number: int) -> User:
    user, _ = find_or_add_user(f"{dataset.slug}-{number}@example.com")
    dataset.memberships.create(user=user, is_self_joined=True)
    return user


def _work(dataset: Dataset, user: User, most: int, honest_answers: int) -> None:
    before = Submission.objects.filter(dataset=dataset, author=user).count()
    for number in range(before, before + most):
        if not (work := claim(dataset, user, "contributor")):
            return
        submit(work, _answer_to(work.task.input) if number < honest_answers else JUNK)


def _review(dataset: Dataset, reviewer: User) -> bool:
    if work := claim(dataset, reviewer, "reviewer"):
        is_right = work.task.output == _answer_to(work.task.input)
        approves = is_right != (random.random() < REVIEWER_ERROR)
        review(work, "approve" if approves else "reject", reason="" if approves else "Wrong.")
    return work is not None
