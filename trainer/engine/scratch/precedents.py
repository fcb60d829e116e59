"""Training examples that begin as an input does have a say in its answer.

Some of an answer can hang on the stem alone, such as a vowel length that spelling does not show.
Networks generalise the rules of a large dataset, but do not memorise each of its stems.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from curation.text import comparable, shared_start
from trainer.engine.examples import Example
from trainer.engine.interface import Answer

MOST_KEPT = 50_000
REACH = 16  # examples on each side of an input, in sorted order
WEIGHTS = (0.0, 0.5, 1.0, 2.0)


@dataclass(frozen=True)
class Precedents:
    inputs: Sequence[str] = ()  # sorted
    outputs: Sequence[str] = ()
    weight: float = 0.0

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Precedents:
        pairs = sorted((comparable(e.input), e.output) for e in examples)
        kept = pairs[:: len(pairs) // MOST_KEPT + 1]
        return cls([input for input, _ in kept], [output for _, output in kept])

    def tuned(self, validation: Sequence[Example], answers: Sequence[list[Answer]]) -> Precedents:
        """With the weight that makes most of these answers right. Empty if none helps."""

        def right(option: Precedents) -> int:
            return sum(
                example.accepts(option.rerank(example.input, each)[0].text)
                for example, each in zip(validation, answers, strict=True)
            )

        best = max((replace(self, weight=weight) for weight in WEIGHTS), key=right)
        return best if best.weight else Precedents()

    def rerank(self, input: str, answers: list[Answer]) -> list[Answer]:
        """Each precedent backs the answers that begin most as its own output does."""
        confidences = np.array([answer.confidence for answer in answers])
        if not (confidences.any() and (outputs := self._nearest(comparable(input)))):
            return answers
        shared = np.array([[shared_start(a.text, output) for output in outputs] for a in answers])
        backers = (shared == shared.max(0)).sum(1)
        weighted = confidences * (backers + 0.5) ** self.weight
        weighted *= confidences.sum() / weighted.sum()
        revised = (
            replace(a, confidence=c) for a, c in zip(answers, weighted.tolist(), strict=True)
        )
        return sorted(revised, key=lambda answer: -answer.confidence)

    def _nearest(self, input: str) -> list[str]:
        """Never its own label: the suggestion for a wrong one would be that label again."""
        place = bisect_left(self.inputs, input)
        around = range(max(0, place - REACH), min(len(self.inputs), place + REACH))
        shared = {i: shared_start(input, self.inputs[i]) for i in around if self.inputs[i] != input}
        longest = max([1, *shared.values()])
        return [self.outputs[i] for i, length in shared.items() if length == longest]
