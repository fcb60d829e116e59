"""How many more examples a target takes. The share of errors falls as a power of their count."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

FEWEST_RUNS = 4
LEAST_GROWTH = 2  # from the smallest of those runs to the largest
RECENT = 8  # a run on fewer than an eighth of today's examples says little about tomorrow
FARTHEST = 8  # times today's examples
RUN_NOISE = 0.08  # in the log of the error rate, between two runs on like data
BEND = 0.25  # how much the slope may yet change, as a share of it
Z_80 = 1.2816
STEP = 1.01


class Point(NamedTuple):
    examples: int
    accuracy: float
    n: int  # validation examples


class CannotTell(Exception):
    """Its message says why."""


@dataclass(frozen=True)
class Estimate:
    """With an 80% range."""

    likely: int
    least: int
    most: int | None  # none: too far off to say

    def scaled(self, by: Callable[[int], int]) -> Estimate:
        return Estimate(by(self.likely), by(self.least), self.most and by(self.most))


def more_examples(curve: Sequence[Point], target: float) -> Estimate:
    """`curve` ends with the latest run."""
    if curve and curve[-1].accuracy >= target:
        return Estimate(0, 0, 0)
    now = curve[-1].examples if curve else 0
    points = list({p.examples: p for p in curve if now / RECENT <= p.examples <= now}.values())
    if len(points) < FEWEST_RUNS or now < LEAST_GROWTH * min(points).examples:
        raise CannotTell(
            f"It takes {FEWEST_RUNS} runs with a validation figure, over which the training "
            "examples have at least doubled."
        )
    if (1 - target) * curve[-1].n < 1:
        raise CannotTell(f"{curve[-1].n:,} validation examples are too few to measure that.")
    band = _fit(points)
    sizes = [now * STEP**step for step in range(1, math.ceil(math.log(FARTHEST, STEP)))]
    wanted = math.log(1 - target)

    def needed(z: float) -> int | None:
        enough = (size for size in sizes if band(math.log(size), z) <= wanted)
        return next((math.ceil(size - now) for size in enough), None)

    if (likely := needed(0)) is None:
        raise CannotTell(f"On this trend it takes over {FARTHEST} times today's examples, if ever.")
    return Estimate(likely, needed(-Z_80) or likely, needed(Z_80))


def _fit(points: Sequence[Point]) -> Callable[[float, float], float]:
    """By weighted least squares. Gives the log error rate at a log size, so many deviations off."""
    xs, ys, weights = [], [], []
    for examples, accuracy, n in points:
        wrong = n * (1 - accuracy) + 0.5
        xs.append(math.log(examples))
        ys.append(math.log(wrong / (n + 1)))
        weights.append(1 / (1 / wrong - 1 / (n + 1) + RUN_NOISE**2))
    x0, y0, total = fmean(xs, weights), fmean(ys, weights), sum(weights)
    spread = total * fmean([(x - x0) ** 2 for x in xs], weights)
    pairs = list(zip(xs, ys, strict=True))
    slope = total * fmean([(x - x0) * (y - y0) for x, y in pairs], weights) / spread
    misfit = total * fmean([(y - y0 - slope * (x - x0)) ** 2 for x, y in pairs], weights)
    scatter = max(1, misfit / (len(points) - 2))
    if slope > -2 * math.sqrt(scatter / spread):
        raise CannotTell("The latest runs show no clear gain from more examples.")

    def band(x: float, z: float) -> float:
        fitted = scatter * (1 / total + (x - x0) ** 2 / spread)
        bent = (BEND * slope * (x - max(xs))) ** 2
        return y0 + slope * (x - x0) + z * math.sqrt(fitted + bent + RUN_NOISE**2)

    return band
