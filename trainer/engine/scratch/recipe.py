"""Sizes an ensemble and its training to the data."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from trainer.engine.examples import Example
from trainer.engine.protocol import Settings
from trainer.engine.scratch.ensemble import Ensemble, Lengths
from trainer.engine.scratch.network import Shape
from trainer.engine.scratch.symbols import Vocabulary, infer_scripts
from trainer.engine.trainee import Plan


def prepare(
    examples: Sequence[Example], settings: Settings, device: torch.device
) -> tuple[Ensemble, Plan]:
    torch.set_num_threads(1)
    scripts = infer_scripts([e.input for e in examples], [e.output for e in examples])
    split = [(scripts[0].split(e.input), scripts[1].split(e.output)) for e in examples]
    sizes = [max(map(len, sides)) for sides in split]
    longest = min(4000, max(256, 8 * int(np.quantile(sizes, 0.9, method="lower"))))
    split = [sides for sides, size in zip(split, sizes, strict=True) if size <= longest]
    vocabulary = Vocabulary.of([read for read, _ in split], [written for _, written in split])
    growths = [len(written) / (len(read) + 2) for read, written in split] or [1.0]
    lengths = Lengths(longest, max((len(written) for _, written in split), default=0), max(growths))
    frames = min(4, math.ceil(1.3 * float(np.quantile(growths, 0.99))))
    quick = settings.effort == "quick"
    shape = Shape(len(vocabulary), vocabulary.writable, 64 if quick else 128, frames)
    model = Ensemble(scripts, vocabulary, lengths, shape, 2 if quick else 4)
    for member in model.members:
        member.to(device)
    steps = max(200, (8 if quick else 25) * len(split) // 32)
    return model, Plan(
        steps=steps,
        batch_size=32,
        rate=0.015,
        weight_decay=0.1,
        capacity=4000,
        checks=30,
        checked=300,
        audits=4,
        at_once=2,
        whitened=model.members[0].hidden_matrices(),
    )
