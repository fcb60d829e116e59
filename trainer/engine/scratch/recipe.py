"""Sizes an ensemble and its training to the data. Time is estimated, never measured."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch

from trainer.engine.examples import Example
from trainer.engine.interface import Audit, Design, Lengths, Plan, Recipe
from trainer.engine.protocol import Settings
from trainer.engine.scratch.ensemble import CAPACITY, MANY, Ensemble
from trainer.engine.scratch.network import Shape
from trainer.engine.scratch.symbols import Vocabulary, infer_scripts

Sizes = Sequence[tuple[int, int]]  # of each input and output, in symbols

LONGEST = 4000  # symbols
LONG = 120  # symbols in a typical example: too few epochs fit for much dropout or for CTC
CURSOR_MEAN_COST = 8000  # past either of these, the cursor is too slow or too large
CURSOR_MOST_COST = 20_000
FEW = 2000  # examples, below which a network needs more dropout


class Effort(NamedTuple):
    seconds: float  # of one core, for 1,000 short examples
    width: int
    epochs: int
    fewest_steps: int
    rate: float
    most_members: int


SCOUT = Effort(seconds=10, width=64, epochs=5, fewest_steps=280, rate=0.03, most_members=1)
STANDARD = Effort(seconds=115, width=96, epochs=20, fewest_steps=400, rate=0.02, most_members=8)
THOROUGH = Effort(seconds=480, width=128, epochs=35, fewest_steps=800, rate=0.015, most_members=12)


def scratch_recipe(examples: Sequence[Example], settings: Settings, device: torch.device) -> Recipe:
    torch.set_num_threads(1)  # these networks are too small to share; members run side by side
    scripts = infer_scripts([e.input for e in examples], [e.output for e in examples])
    split = [(scripts[0].split(e.input), scripts[1].split(e.output)) for e in examples]
    longest = _longest([max(map(len, sides)) for sides in split])
    split = [sides for sides in split if max(map(len, sides)) <= longest] or [([], [])]
    sizes = [(len(read), len(written)) for read, written in split]
    vocabulary = Vocabulary.of(*zip(*split, strict=True))

    def design(shape: Shape, effort: Effort, scout: Design | None = None) -> Design:
        count, plan = _plan(shape, effort, sizes)
        model = Ensemble(scripts, vocabulary, Lengths.of(sizes, longest), shape, count)
        for member in model.members:
            member.to(device)
        return Design(model, plan, scout)

    soft = Shape(
        len(vocabulary), vocabulary.writable, SCOUT.width, dropout=0.1, cursor=False, frames=0
    )
    if settings.effort == "quick":
        return Recipe(design(soft, SCOUT), training_share=0.9)
    thorough = settings.effort == "thorough"
    effort = THOROUGH if thorough else STANDARD
    *rivals, default = (
        design(full, effort, scout=design(small, SCOUT))
        for small in (soft, replace(soft, cursor=True))
        if _affordable(full := _grown(small, effort, sizes), sizes)
    )
    return Recipe(default, training_share=0.95, rivals=rivals, scout_may_win=not thorough)


def _longest(sizes: Sequence[int]) -> int:
    """One example far longer than the rest would take the time and memory of hundreds."""
    return min(LONGEST, max(256, 8 * int(np.quantile(sizes, 0.98, method="lower"))))


def _grown(small: Shape, effort: Effort, sizes: Sizes) -> Shape:
    growth = np.quantile([written / (read + 2) for read, written in sizes], 0.99)
    frames = math.ceil(1.3 * growth)  # CTC needs a frame for each symbol, and room for blanks
    many, long = len(sizes) >= MANY, fmean(map(sum, sizes)) > LONG
    return replace(
        small,
        width=effort.width + 32 * many,
        dropout=0.1 if long else 0.3 if small.cursor and len(sizes) < FEW else 0.2,
        frames=0 if long or frames > 4 else frames,
    )


def _affordable(shape: Shape, sizes: Sizes) -> bool:
    costs = [shape.cost(read + 2, written + 1) for read, written in sizes]
    return not shape.cursor or (fmean(costs) <= CURSOR_MEAN_COST and max(costs) <= CURSOR_MOST_COST)


def _plan(shape: Shape, effort: Effort, sizes: Sizes) -> tuple[int, Plan]:
    """Enough steps to converge if there is time, then as many members as the time allows."""
    count = len(sizes)
    cost = fmean(shape.cost(read + 2, written + 1) for read, written in sizes)
    batch_size = max(2, min(count, 64 if count >= MANY else 32, int(2500 / cost)))

    wanted = max(effort.fewest_steps, effort.epochs * count / batch_size)
    at_once = min(2, effort.most_members)
    seconds = _allowance(effort, count, cost)
    affordable = seconds / at_once / _step_seconds(shape, batch_size, cost)  # over all the rounds
    rounds = max(1, round(affordable / wanted))
    steps = math.ceil(min(wanted, affordable / rounds))
    return min(effort.most_members, rounds * at_once), Plan(
        steps=steps,
        batch_size=batch_size,
        rate=effort.rate * min(1, math.sqrt(batch_size / 16)),
        weight_decay=0.1 if count >= MANY else 0.3,
        capacity=CAPACITY,
        checks=20 if steps < 400 else 30,
        checked=min(200, max(40, steps * batch_size // 40)),  # at a fraction of training's cost
        # By the end, rare patterns are learned; but a small dataset is memorised, errors and all.
        audits=[Audit(0.3, 1), Audit(0.55, 1), Audit(1, min(20, (count / 700) ** 2))],
        at_once=at_once,
    )


def _allowance(effort: Effort, count: int, cost: float) -> float:
    """Seconds of one core. More examples and longer ones get more, but less than in proportion."""
    for_number = min(count / 600, max(1, min(count, 20_000) / 1000) ** 0.85)
    for_length = min(4, max(1, cost / 75))
    return effort.seconds * max(0.5, for_number) * for_length


def _step_seconds(shape: Shape, batch_size: int, cost: float) -> float:
    """Fitted on an AVX2 server core."""
    return 0.004 + 3e-5 * batch_size * cost * math.pow(shape.width / 96, 1.5)
