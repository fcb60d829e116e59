"""Training inputs that would give a held-out answer away."""

from collections.abc import Sequence

import numpy as np

from curation.health.minhash import find_matches, sign
from curation.health.similarity import THRESHOLD, similarity
from curation.portions import portions


def near_held_out(training: Sequence[str], held_out: Sequence[str]) -> set[int]:
    """The positions of the training inputs that are near-duplicates of a held-out one."""
    texts, first = [*held_out, *training], len(held_out)
    if not (training and held_out):
        return set()
    signatures = np.concatenate([*map(sign, portions(texts, len, enough=2**19, most_items=4096))])
    _, crossing = find_matches(signatures, np.arange(len(texts)) >= first)
    return {
        text - first
        for partner, text in crossing
        if similarity(texts[partner], texts[text]) >= THRESHOLD
    }
