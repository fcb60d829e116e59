"""From what the members made of each training label to a score that people can act on."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from trainer.engine.examples import Example
from trainer.engine.interface import Floats, Model, Pair, Reading
from trainer.engine.protocol import Score

MOST_DOUBTS = 3
RARITY_WEIGHT = 0.3

Readings = Sequence[Sequence[Reading]]  # for each example, one from each member


class Scoring(NamedTuple):
    scores: Callable[[Sequence[Pair], Readings], Floats]
    suspect_above: float


def pair_scores(pairs: Sequence[Pair], readings: Readings) -> Floats:
    """The log odds against a label's worst symbol, by the members that object to it least.

    An unusual but right label wins some members over. A wrong one convinces none, unless it has a
    symbol that hardly any other label has, which is easy to memorise and suspicious in itself.
    """
    worst = np.array([[reading.margins.max() for reading in each] for each in readings])
    labels_with = Counter(symbol for pair in pairs for symbol in set(pair.target))
    rarity = -np.log([min(labels_with[symbol] for symbol in pair.target) for pair in pairs])
    consensus = _regardless_of_length(np.quantile(worst, 0.1, axis=1), pairs)
    scores: Floats = consensus + RARITY_WEIGHT * (rarity - np.median(rarity))
    return scores


def rewrite_scores(pairs: Sequence[Pair], readings: Readings) -> Floats:
    """The most striking of three signs, each roughly in standard deviations.

    Free text always has surprising words, so a single one counts for less than a whole strange
    text or an end that comes too soon.
    """
    losses = [np.mean([reading.losses for reading in each], axis=0) for each in readings]
    whole = _standardised(np.array([each.mean() for each in losses]))
    word = _standardised(_regardless_of_length(np.array([each.max() for each in losses]), pairs))
    end = np.array([each[-1] for each in losses])
    scores: Floats = np.maximum(np.maximum(whole, word / 3), (end - np.median(end)) / 2.5)
    return scores


PAIRS = Scoring(pair_scores, suspect_above=1.25)
REWRITES = Scoring(rewrite_scores, suspect_above=2.5)


def disputed(examples: Sequence[Example], readings: Readings) -> list[Example]:
    """Those that need a suggestion. For the rest, the label is what the model would write."""
    return [e for e, each in zip(examples, readings, strict=True) if _margins(each).max() > 0]


def score_labels(
    model: Model,
    scoring: Scoring,
    examples: Sequence[Example],
    readings: Readings,
    suggestions: Mapping[str, str],
) -> list[Score]:
    pairs = [model.encode(example.input, example.output) for example in examples]
    scores = scoring.scores(pairs, readings).tolist()
    return [
        Score(
            id=example.id,
            score=round(score, 4),
            suspect=score > scoring.suspect_above,
            suggestion=suggestions.get(example.input, example.output),
            doubts=_doubts(model.spans(example.output), _margins(each)),
        )
        for example, each, score in zip(examples, readings, scores, strict=True)
    ]


def _margins(readings: Sequence[Reading]) -> Floats:
    """By any member: those that read in opposite directions stumble at different symbols."""
    margins: Floats = np.max([reading.margins for reading in readings], axis=0)
    return margins


def _doubts(spans: Sequence[tuple[int, int]], margins: Floats) -> list[tuple[int, int]]:
    worst = np.argsort(-margins, kind="stable")[: MOST_DOUBTS + len(margins) // 50]
    return sorted({spans[place] for place in worst if margins[place] > 0})


def _regardless_of_length(worst: Floats, pairs: Sequence[Pair]) -> Floats:
    """The worst of many symbols is worse by chance alone. Take that trend away."""
    lengths: Floats = np.log([len(pair.target) for pair in pairs])
    lengths -= lengths.mean()
    slope = float(lengths @ worst) / max(float(lengths @ lengths), 1.0)
    adjusted: Floats = worst - max(slope, 0) * lengths
    return adjusted


def _standardised(values: Floats) -> Floats:
    """By the median and its deviation, which the wrong labels themselves do not move."""
    centred = values - np.median(values)
    standardised: Floats = centred / max(1.48 * float(np.median(np.abs(centred))), 0.25)
    return standardised
