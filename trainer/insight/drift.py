"""Whether the inputs of requests are still like those that a model was trained on."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from curation.text import comparable

FEWEST_REQUESTS = 30
UNSEEN_SHARE = 0.05  # these three are allowed on top of what chance gives
LENGTH_DISTANCE = 0.1
CHARACTER_DISTANCE = 0.15
MOST_LISTED = 20


class Profile(NamedTuple):
    lengths: Mapping[int, int]  # counts
    characters: Mapping[str, int]

    @classmethod
    def of(cls, inputs: Iterable[str]) -> Profile:
        lengths: Counter[int] = Counter()
        characters: Counter[str] = Counter()
        for text in map(comparable, inputs):
            lengths[len(text)] += 1
            characters.update(text)
        return cls(lengths, characters)

    @property
    def size(self) -> int:
        return sum(self.lengths.values())

    @property
    def mean_length(self) -> float:
        return sum(self.characters.values()) / self.size


@dataclass(frozen=True)
class Sign:
    name: str
    value: float  # from 0 to 1
    limit: float
    detail: str

    @property
    def has_drifted(self) -> bool:
        return self.value > self.limit


def signs_of_drift(training: Profile, inputs: Sequence[str]) -> list[Sign]:
    """None while there are too few inputs to say."""
    if len(inputs) < FEWEST_REQUESTS:
        return []
    asked = Profile.of(inputs)
    return [_unseen(training, inputs), _lengths(training, asked), _characters(training, asked)]


def _unseen(training: Profile, inputs: Sequence[str]) -> Sign:
    new = [set(comparable(text)).difference(training.characters) for text in inputs]
    commonest = Counter(character for each in new for character in sorted(each))
    listed = " ".join(repr(character) for character, _ in commonest.most_common(MOST_LISTED))
    # Good-Turing: new characters keep coming about as often as those that were seen once.
    chance = sum(count == 1 for count in training.characters.values()) / training.size
    share = sum(map(bool, new)) / len(inputs)
    return Sign("New characters", share, UNSEEN_SHARE + 2 * chance, listed or "None")


def _lengths(training: Profile, asked: Profile) -> Sign:
    """The Kolmogorov-Smirnov distance, and its critical value at 5%."""
    ours, theirs = training.size, asked.size
    steps = (
        training.lengths.get(length, 0) / ours - asked.lengths.get(length, 0) / theirs
        for length in sorted({*training.lengths, *asked.lengths})
    )
    chance = 1.36 * math.sqrt(1 / ours + 1 / theirs)
    detail = f"{asked.mean_length:.1f} on average, {training.mean_length:.1f} in training"
    return Sign("Length", max(map(abs, accumulate(steps))), LENGTH_DISTANCE + chance, detail)


def _characters(training: Profile, asked: Profile) -> Sign:
    """The total variation distance, and its mean between two samples of one source."""
    ours, theirs = (max(1, sum(each.characters.values())) for each in (training, asked))
    excess = {
        character: count / theirs - training.characters.get(character, 0) / ours
        for character, count in asked.characters.items()
    }
    spread = (1 / ours + 1 / theirs) / (2 * math.pi)
    chance = sum(math.sqrt(spread * count / ours) for count in training.characters.values())
    risen = sorted((c for c in excess if excess[c] > 0.02), key=lambda c: -excess[c])[:5]
    detail = f"More of {' '.join(map(repr, risen))}" if risen else "Much the same"
    distance = sum(max(0.0, share) for share in excess.values())
    return Sign("Mix of characters", distance, CHARACTER_DISTANCE + chance, detail)
