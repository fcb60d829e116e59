"""From what the members made of each training label to a score that people can act on."""

from collections.abc import Mapping, Sequence

import numpy as np

from trainer.engine.examples import Example
from trainer.engine.interface import Floats, Model, Reading
from trainer.engine.protocol import Score

SUSPECT_ABOVE = 2.0

Readings = Sequence[Sequence[Reading]]  # for each example, one from each member


def disputed(examples: Sequence[Example], readings: Readings) -> list[Example]:
    """Those that need a suggestion. For the rest, the label is what the model would write."""
    return [e for e, each in zip(examples, readings, strict=True) if _margins(each).max() > 0]


def score_labels(
    model: Model, examples: Sequence[Example], readings: Readings, answers: Mapping[str, str]
) -> list[Score]:
    scores = []
    for example, each in zip(examples, readings, strict=True):
        score = float(np.mean([reading.losses.max() for reading in each]))
        scores.append(
            Score(
                id=example.id,
                score=score,
                suspect=score > SUSPECT_ABOVE,
                suggestion=answers.get(example.input, example.output),
                doubts=_doubts(model.spans(example.output), _margins(each)),
            )
        )
    return scores


def _margins(readings: Sequence[Reading]) -> Floats:
    margins: Floats = np.mean([reading.margins for reading in readings], axis=0)
    return margins


def _doubts(spans: Sequence[tuple[int, int]], margins: Floats) -> list[tuple[int, int]]:
    return sorted({span for span, margin in zip(spans, margins, strict=True) if margin > 0})
