"""Made-up variants of training pairs that teach a network to copy."""

import numpy as np

from trainer.engine.interface import Pair
from trainer.engine.scratch.symbols import END

DISGUISE_SHARE = 0.05


def disguise(pair: Pair, unseen_id: int, rng: np.random.Generator) -> Pair:
    """Turn one symbol that the output seems to copy into a symbol never seen before."""
    source, target = pair
    copied = [s for s in sorted(set(source) - {END}) if source.count(s) == target.count(s)]
    if not copied:
        return pair
    chosen = copied[rng.integers(len(copied))]
    return Pair(*([unseen_id if s == chosen else s for s in side] for side in pair))


def vary(pair: Pair, unseen_id: int, rng: np.random.Generator) -> Pair:
    return disguise(pair, unseen_id, rng) if rng.random() < DISGUISE_SHARE else pair
