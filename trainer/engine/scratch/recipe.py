"""Sizes an ensemble and its training to the data."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from trainer.engine.examples import Example
from trainer.engine.interface import Lengths, Plan, Recipe
from trainer.engine.protocol import Settings
from trainer.engine.scratch.ensemble import Ensemble
from trainer.engine.scratch.network import Shape
from trainer.engine.scratch.symbols import Vocabulary, infer_scripts


def scratch_recipe(examples: Sequence[Example], settings: Settings, device: torch.device) -> Recipe:
    torch.set_num_threads(1)
    scripts = infer_scripts([e.input for e in examples], [e.output for e in examples])
    split = [(scripts[0].split(e.input), scripts[1].split(e.output)) for e in examples]
    sizes = [max(map(len, sides)) for sides in split]
    longest = min(4000, max(256, 8 * int(np.quantile(sizes, 0.9, method="lower"))))
    split = [sides for sides, size in zip(split, sizes, strict=True) if size <= longest]
    vocabulary = Vocabulary.of([read for read, _ in split], [written for _, written in split])
    growths = [len(written) / (len(read) + 2) for read, written in split] or [1.0]
    lengths = Lengths.of([(len(a), len(b)) for a, b in split], longest)
    frames = min(4, math.ceil(1.3 * float(np.quantile(growths, 0.99))))

    def ensemble(width: int, frames: int, count: int, dropout: float, cursor: bool) -> Ensemble:
        shape = Shape(len(vocabulary), vocabulary.writable, width, dropout, cursor, frames)
        model = Ensemble(scripts, vocabulary, lengths, shape, count)
        for member in model.members:
            member.to(device)
        return model

    plan = Plan(
        steps=260,
        batch_size=32,
        rate=0.03,
        weight_decay=0.3,
        capacity=4000,
        checks=20,
        checked=300,
        audits=4,
        at_once=2,
    )
    scout = ensemble(64, 0, 1, 0.1, False)
    if settings.effort == "quick":
        return Recipe(scout, plan, 0.9)
    full = replace(plan, steps=max(300, 20 * len(split) // 32), rate=0.02, checks=30)
    return Recipe(ensemble(96, frames, 4, 0.2, True), full, 0.9, (scout, plan))
