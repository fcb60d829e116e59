"""From what the members made of each training label to a score that people can act on."""

from collections.abc import Sequence

import numpy as np

from trainer.engine.examples import Example
from trainer.engine.interface import Floats, Model, Reading
from trainer.engine.protocol import Score

SUSPECT_ABOVE = 1.5


def score_labels(
    model: Model, examples: Sequence[Example], readings: Sequence[Sequence[Reading]]
) -> list[Score]:
    """`readings` has, for each example, one from each member."""
    scores = []
    unsure = [i for i, each in enumerate(readings) if any(r.margins.max() > 0 for r in each)]
    answers = model.predict([examples[i].input for i in unsure])
    suggestions = {i: best.text for i, [best] in zip(unsure, answers, strict=True)}
    for i, (example, each) in enumerate(zip(examples, readings, strict=True)):
        score = float(np.mean([reading.losses.max() for reading in each]))
        suggestion = suggestions.get(i, example.output)
        margins = np.mean([reading.margins for reading in each], axis=0)
        scores.append(
            Score(
                id=example.id,
                score=score,
                suspect=score > SUSPECT_ABOVE,
                suggestion=suggestion,
                doubts=_doubts(model.spans(example.output), margins),
            )
        )
    return scores


def _doubts(spans: Sequence[tuple[int, int]], margins: Floats) -> list[tuple[int, int]]:
    return sorted({span for span, margin in zip(spans, margins, strict=True) if margin > 0})
