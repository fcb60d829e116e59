"""Simulated people who convert numbers to Roman numerals through the real actions."""

import json
import random
from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import Any

from django.utils import timezone

from accounts.models import User
from curation.actions.datasets import create_dataset
from curation.actions.members import add_member
from curation.models import Role, Status
from curation.queries.examples import examples_of
from curation.shares import Share
from dashboard.curating import import_path
from labeling.actions.answering import submit
from labeling.actions.claiming import claim
from labeling.actions.policy import set_policy, vouch_for
from labeling.actions.reviewing import review
from labeling.actions.settling import settle_due
from labeling.models import Exemplar, Review, Standing
from labeling.queries.quality import standing_of
from payments.actions.terms import set_terms
from payments.queries.spending import spent_by
from teachset.sample.roman import to_roman, with_slip

REVIEWERS = 3
REVIEWER_ERROR = 0.03
SPAMS_FROM = 0.9
ANSWERS_BETWEEN_REVIEWS = 5  # each person's


class Project:
    def __init__(self, folder: Path, name: str, tasks: int, settings: Any, gold: int) -> None:
        self.dataset, self.names = create_dataset(None, name=name), count()
        numbers = random.sample(range(1, 4000), tasks + gold)
        rows = [{"input": str(number), "output": to_roman(number)} for number in numbers[:gold]]
        rows += [{"input": str(number)} for number in numbers[gold:]]
        (path := folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
        import_path(self.dataset, path)
        vouch_for(self.dataset, examples_of(self.dataset), Exemplar.Use.GOLD)
        set_terms(self.dataset, rate="0.30", review_rate="0.05")
        set_policy(self.dataset, **settings)
        self.answers: list[bool] = []

    def work_off(self, errors: list[float]) -> None:
        """Whoever is paused is replaced by someone just as bad, so the crowd never improves."""
        crowd = [self._hire(Role.CONTRIBUTOR) for _ in errors]
        reviewers = [self._hire(Role.REVIEWER) for _ in range(REVIEWERS)]
        is_busy = True
        while is_busy:
            seats = random.sample(range(len(crowd)), len(crowd)) * ANSWERS_BETWEEN_REVIEWS
            is_busy = sum(self._answer(crowd, seat, errors[seat]) for seat in seats) > 0
            while settle_due(timezone.now() + timedelta(hours=1)):
                is_busy = True
            while sum(self._review(reviewers, seat) for seat in range(REVIEWERS)):
                is_busy = True

    def summary(self) -> str:
        accepted = examples_of(self.dataset).filter(status=Status.ACCEPTED, exemplar=None)
        pairs = list(accepted.values_list("input", "output"))
        wrong = Share(sum(to_roman(int(number)) != text for number, text in pairs), len(pairs))
        cells = [
            self.dataset.name,
            wrong.n,
            "{:.2%} ({:.2%} to {:.2%})".format(wrong.value, *wrong.interval),
            f"{spent_by(self.dataset) / 1e6 / wrong.n:.3f}",
            len(self.answers),
            f"{self.answers.count(False) / len(self.answers):.1%}",
            Review.objects.filter(assignment__dataset=self.dataset).count(),
            Standing.objects.filter(dataset=self.dataset, paused_at__isnull=False).count(),
        ]
        return f"| {' | '.join(map(str, cells))} |"

    def _hire(self, role: str) -> User:
        return add_member(self.dataset, f"simulated-{next(self.names)}@example.com", role).user

    def _claim(self, people: list[User], seat: int, role: str) -> Any:
        if standing_of(self.dataset, people[seat], role).paused_at:
            people[seat] = self._hire(role)
        return claim(self.dataset, people[seat], role)

    def _answer(self, crowd: list[User], seat: int, error: float) -> bool:
        if held := self._claim(crowd, seat, Role.CONTRIBUTOR):
            output = right = to_roman(int(held.task.input))
            if random.random() < error:
                output = "I" if error >= SPAMS_FROM else with_slip(right, random.Random(held.pk))
            submit(held, output)
            self.answers.append(output == right)
        return bool(held)

    def _review(self, reviewers: list[User], seat: int) -> bool:
        if held := self._claim(reviewers, seat, Role.REVIEWER):
            is_right = held.task.output == to_roman(int(held.task.input))
            if is_right != (random.random() < REVIEWER_ERROR):
                review(held, "approve")
            else:
                review(held, "reject", reason="The answer is wrong.")
        return bool(held)
