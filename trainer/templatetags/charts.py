"""Line charts, drawn as SVG on the server."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from django import template
from django.conf import settings

from payments.money import MILLION
from trainer.figures import HELD_OUT, beats_baseline, headline
from trainer.models import Run
from trainer.steering.queries import Measured

register = template.Library()
register.filter(headline)
register.filter(beats_baseline)

LEFT, RIGHT, TOP, BOTTOM = 44, 466, 10, 176  # the plot, in a picture of 480 by 200


class Point(NamedTuple):
    x: float
    y: float
    interval: Sequence[float] = ()


@register.inclusion_tag("parts/chart.html")
def loss_chart(run: Run) -> dict[str, Any]:
    series = {
        name: [Point(point["step"], point[key]) for point in run.curve if key in point]
        for name, key in (("training", "train_loss"), ("validation", "validation_loss"))
    }
    return _chart("Loss by training step", series, unit="step", lowest=0)


@register.inclusion_tag("parts/chart.html")
def validation_chart(run: Run) -> dict[str, Any]:
    points = [Point(point["step"], 100 * point["validation_accuracy"]) for point in run.curve]
    return _chart("Percent right by training step", {"validation": points}, unit="step", lowest=0)


@register.inclusion_tag("parts/chart.html")
def accuracy_chart(runs: Sequence[Run], *, with_baseline: bool = False) -> dict[str, Any]:
    series: dict[str, list[Point]] = {split: [] for split in (*HELD_OUT, "baseline")}
    for run in reversed(runs):
        for found in headline(run):
            if found.value is not None:
                interval = [100 * bound for bound in found.interval or ()]
                series[found.split].append(Point(run.number, 100 * found.value, interval))
                if with_baseline and found.split == "test":
                    series["baseline"].append(Point(run.number, 100 * found.baseline))
    return _chart("Held-out results by run, with 95% intervals", series, unit="run")


@register.inclusion_tag("parts/chart.html")
def examples_chart(curve: Sequence[Measured]) -> dict[str, Any]:
    return _learning_chart("training examples", {one.examples: one for one in curve})


@register.inclusion_tag("parts/chart.html")
def money_chart(curve: Sequence[Measured]) -> dict[str, Any]:
    spent = {round(one.run.spent / MILLION): one for one in curve}
    return _learning_chart(f"{settings.CURRENCY} spent", spent)


def _learning_chart(by: str, curve: dict[int, Measured]) -> dict[str, Any]:
    figures = ((x, curve[x].validation) for x in sorted(curve))
    points = [
        Point(x, 100 * (found.value or 0), [100 * bound for bound in found.interval or ()])
        for x, found in figures
    ]
    return _chart(f"Percent by {by}, with 95% intervals", {"validation": points}, unit="")


def _chart(
    title: str, series: dict[str, list[Point]], unit: str, lowest: float | None = None
) -> dict[str, Any]:
    points = [point for line in series.values() for point in line]
    if not points:
        return {}
    heights = [value for point in points for value in (point.y, *point.interval)]
    ticks = _round_ticks(min(heights) if lowest is None else lowest, max(heights))
    first, last = min(point.x for point in points), max(point.x for point in points)

    def across(x: float, line: int = 0) -> float:
        share = (x - first) / (last - first) if last > first else 0.5
        apart = 8 * line - 4 if points[0].interval and line < 2 else 0  # or intervals overlap
        return round(LEFT + 20 + share * (RIGHT - LEFT - 40) + apart, 1)

    def up(y: float) -> float:
        return round(BOTTOM - (y - ticks[0]) / (ticks[-1] - ticks[0]) * (BOTTOM - TOP), 1)

    lines = [
        {
            "name": name,
            "points": [(across(x, index), up(y), [*map(up, bounds)]) for x, y, bounds in line],
        }
        for index, (name, line) in enumerate(series.items())
        if line
    ]
    return {
        "title": title,
        "lines": lines,
        "rules": [(up(tick), f"{tick:g}") for tick in ticks],
        "labels": [(across(x), f"{unit} {x:,}") for x in sorted({first, last})],
    }


def _round_ticks(low: float, high: float) -> list[float]:
    span = high - low or 1
    power = 10 ** math.floor(math.log10(span / 4))
    step = next(power * digit for digit in (1, 2, 5, 10) if span / (power * digit) <= 5)
    first = math.floor(low / step)
    return [step * index for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
