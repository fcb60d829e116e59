"""A run's results, as people read them."""

from dataclasses import dataclass
from typing import Any

from curation.splits import HELD_OUT
from trainer.models import Run

LABELS = {"accuracy": "accuracy", "rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}


def format_share(share: float, measure: str) -> str:
    return f"{100 * share:.1f}{'%' if measure == 'accuracy' else ''}"


@dataclass(frozen=True)
class Figure:
    split: str
    measure: str
    n: int
    value: float | None  # none: too few examples to say
    interval: tuple[float, float] | None
    baselines: dict[str, float]

    @property
    def label(self) -> str:
        return LABELS[self.measure]

    def __str__(self) -> str:
        return "not enough data" if self.value is None else self.format(self.value)

    def format(self, share: float) -> str:
        return format_share(share, self.measure)

    @property
    def range(self) -> str:
        return "–".join(map(self.format, self.interval or ())).replace("%–", "–")

    @property
    def baseline(self) -> float:
        return max(self.baselines.values(), default=0)

    @property
    def best_baseline(self) -> str:
        return self.format(self.baseline) if self.baselines else ""

    @property
    def compared(self) -> list[str]:
        return [f"{name}: {self.format(value)}" for name, value in self.baselines.items()]


def _figure(run: Run, split: str, measure: str) -> Figure:
    found: dict[str, Any] = (run.result or {})[split]
    value = found.get(measure)
    baselines = {name: by[measure] for name, by in found["baselines"].items() if measure in by}
    interval = found["intervals"].get(measure) if value is not None else None
    return Figure(split, measure, found["n"], value, interval, baselines)


def headline(run: Run) -> list[Figure]:
    """Validation and test, by the measure that suits the dataset's kind."""
    return [_figure(run, split, run.dataset.traits.measure) for split in HELD_OUT]


def beats_baseline(run: Run) -> bool | None:
    """On validation. None: too few examples to say."""
    found = headline(run)[0]
    return None if found.value is None else found.value > found.baseline


def figures(run: Run) -> list[Figure]:
    """Exact match says nothing of a free text, so that has only its ROUGE shown."""
    is_exact = run.dataset.traits.is_exact
    measures = [measure for measure in LABELS if (measure == "accuracy") == is_exact]
    return [_figure(run, split, each) for split in HELD_OUT for each in measures if run.result]


def describe(run: Run) -> list[str]:
    lines = []
    for found in figures(run):
        interval = [f"95% interval {found.range}"] if found.interval else []
        details = "; ".join([f"n = {found.n:,}", *interval, *found.compared])
        lines.append(f"{found.split} {found.label}: {found} ({details})")
    return lines
