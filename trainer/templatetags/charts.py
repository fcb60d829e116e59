"""Line charts, drawn as SVG on the server."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from django import template
from django.conf import settings

from curation.splits import HELD_OUT
from payments.money import MILLION
from trainer.figures import beats_baseline, headline
from trainer.models import Run
from trainer.steering.forecast import Estimate
from trainer.steering.queries import Forecast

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
def examples_chart(forecast: Forecast) -> dict[str, Any]:
    counts = [one.examples for one in forecast.curve]
    return _learning_chart("training examples", forecast, counts, forecast.examples)


@register.inclusion_tag("parts/chart.html")
def money_chart(forecast: Forecast) -> dict[str, Any]:
    spent = [one.run.spent for one in forecast.curve]
    return _learning_chart(f"{settings.CURRENCY} spent", forecast, spent, forecast.cost, MILLION)


def _learning_chart(
    by: str, forecast: Forecast, amounts: Sequence[int], more: Estimate | None, per: int = 1
) -> dict[str, Any]:
    figures = dict(zip(amounts, (one.validation for one in forecast.curve), strict=True))
    points = {
        x: Point(x / per, 100 * (found.value or 0), [100 * end for end in found.interval or ()])
        for x, found in sorted(figures.items())
    }
    series, span = {"validation": list(points.values())}, []
    if more and more.likely:
        now, target = amounts[-1], 100 * forecast.target
        series["forecast"] = [
            points[now]._replace(interval=()),
            Point((now + more.likely) / per, target),
        ]
        span = [Point((now + x) / per, target) for x in (more.least, more.most or more.likely)]
    return _chart(f"Percent by {by}, with 95% intervals", series, unit="", span=span)


def _chart(
    title: str,
    series: dict[str, list[Point]],
    unit: str,
    lowest: float | None = None,
    span: Sequence[Point] = (),
) -> dict[str, Any]:
    """`span` is the two ends of a forecast's range. With no unit, the labels are round numbers."""
    points = [point for line in (*series.values(), span) for point in line]
    if not points:
        return {}
    heights = [value for point in points for value in (point.y, *point.interval)]
    ticks = _round_ticks(min(heights) if lowest is None else lowest, max(heights))
    first, last = min(point.x for point in points), max(point.x for point in points)
    labelled = sorted({first, last})
    if not unit and last > first:
        labelled = [x for x in _round_ticks(first, last) if first <= x <= last]
    are_two = bool(series.get("test"))

    def across(x: float, line: int | None = None) -> float:
        share = (x - first) / (last - first) if last > first else 0.5
        apart = 8 * line - 4 if are_two and line in (0, 1) else 0  # or intervals overlap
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
        "labels": [(across(x), f"{unit} {x:,.10g}") for x in labelled],
        "span": [(across(x), up(y)) for x, y, _ in span],
    }


def _round_ticks(low: float, high: float) -> list[float]:
    span = high - low or 1
    power = 10 ** math.floor(math.log10(span / 4))
    step = next(power * digit for digit in (1, 2, 5, 10) if span / (power * digit) <= 5)
    first = math.floor(low / step)
    return [step * index for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
