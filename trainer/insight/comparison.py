"""Two models on the same validation examples, by the same labels."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from trainer.figures import format_share
from trainer.insight.records import Answered
from trainer.models import Run

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Change:
    before: Answered
    after: Answered

    @property
    def both(self) -> tuple[Answered, Answered]:
        return self.before, self.after

    @property
    def gain(self) -> float:
        return self.after.score - self.before.score


@dataclass(frozen=True)
class Comparison:
    earlier: Run
    later: Run
    changes: list[Change]  # one for each example that both answered

    @classmethod
    def of(
        cls, earlier: Run, predictions: Mapping[str, str], later: Run, answers: Sequence[Answered]
    ) -> Comparison:
        """The earlier run's predictions, by input, are judged by the labels of the later one."""
        measure = later.dataset.traits.measure
        changes = [
            Change(answer.with_prediction(predictions[answer.input], measure), answer)
            for answer in answers
            if answer.input in predictions
        ]
        return cls(earlier, later, changes)

    @property
    def n(self) -> int:
        return len(self.changes)

    @property
    def before(self) -> float | None:
        return fmean(change.before.score for change in self.changes) if self.changes else None

    @property
    def after(self) -> float | None:
        return fmean(change.after.score for change in self.changes) if self.changes else None

    @property
    def gain(self) -> float:
        return math.fsum(change.gain for change in self.changes) / max(1, self.n)

    @cached_property
    def fixed(self) -> list[Change]:
        return sorted((c for c in self.changes if c.gain > 0), key=lambda change: -change.gain)

    @cached_property
    def broke(self) -> list[Change]:
        return sorted((c for c in self.changes if c.gain < 0), key=lambda change: change.gain)

    @property
    def p_value(self) -> float:
        return sign_test(len(self.fixed), len(self.broke))

    @property
    def is_more_than_noise(self) -> bool:
        # By ROUGE, many small gains can go with a lower mean.
        agrees = (len(self.fixed) - len(self.broke)) * self.gain > 0
        return agrees and self.p_value < SIGNIFICANT

    def __str__(self) -> str:
        if self.before is None or self.after is None:
            return f"no validation example to compare it with run {self.earlier.number} on"
        measure = self.later.dataset.traits.measure
        return (
            f"{format_share(self.after, measure)} against {format_share(self.before, measure)} "
            f"for run {self.earlier.number}, on the same {self.n:,} validation "
            f"example{'s' * (self.n != 1)}"
        )


def sign_test(wins: int, losses: int) -> float:
    """The chance of a split this uneven, either way, between equal models. McNemar's exact test."""
    n = wins + losses
    whole = math.lgamma(n + 1) - n * math.log(2)
    tail = (math.lgamma(k + 1) + math.lgamma(n - k + 1) for k in range(min(wins, losses) + 1))
    return min(1.0, 2 * math.fsum(math.exp(whole - part) for part in tail))
