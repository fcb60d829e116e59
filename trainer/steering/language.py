"""Character n-gram models of a dataset's inputs and outputs: what is unlike them, and what like."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from curation.text import comparable

CONTEXT = 4  # characters
EDGE = "\0"  # before and after a text, which cannot itself hold one
UNSEEN = 1e-4  # the chance of a character that no text has
CHARACTERS_READ = 1_000  # of each text
FEWEST_EXAMPLES = 50
FOLDS = 5
RARE = 0.01  # the share of the dataset's own texts that marks the edge of the usual
MARGIN = 1.25  # how far beyond that edge a text must be
TOPIC_GRAMS = (2, 3, 5)  # characters

ODD_INPUT = "The input is unlike the dataset's other inputs."
ODD_OUTPUT = "The answer is unlike the dataset's other outputs."
OFF_TOPIC = "The answer has unusually little in common with its input."


class NGrams:
    """Interpolated, with Witten-Bell smoothing."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.after: dict[str, Counter[str]] = {}
        for (context, letter), times in Counter(s for text in texts for s in _steps(text)).items():
            for start in range(CONTEXT + 1):
                self.after.setdefault(context[start:], Counter())[letter] += times

    def surprise(self, text: str) -> float:
        """In bits for each character."""
        return -fmean(math.log2(self._chance(*step)) for step in _steps(text))

    def write(self, rng: random.Random, longest: int) -> str:
        """A random text, or "" if it grew too long. No character follows one that it never has."""
        text = EDGE * CONTEXT
        while len(text) <= CONTEXT + longest:
            for size in range(CONTEXT, 0, -1):
                seen = self.after.get(text[-size:])
                if seen and (size == 1 or rng.random() < _trust(seen)):
                    break
            [letter] = rng.choices(list(seen or EDGE), list(seen.values()) if seen else None)
            if letter == EDGE:
                return text[CONTEXT:]
            text += letter
        return ""

    def _chance(self, context: str, letter: str) -> float:
        chance = UNSEEN
        for start in range(CONTEXT, -1, -1):
            if (seen := self.after.get(context[start:])) is None:
                break
            trust = _trust(seen)
            chance = trust * seen[letter] / seen.total() + (1 - trust) * chance
        return chance


@dataclass(frozen=True)
class Side:
    """The inputs, or the outputs."""

    model: NGrams
    most_surprise: float

    @classmethod
    def of(cls, texts: Sequence[str]) -> Side:
        """The limit comes from texts that the model had not seen."""
        without = NGrams(text for index, text in enumerate(texts) if index % FOLDS)
        surprises = sorted(map(without.surprise, texts[::FOLDS]), reverse=True)
        return cls(NGrams(texts), MARGIN * surprises[int(RARE * len(surprises))])

    def finds_odd(self, text: str) -> bool:
        return self.model.surprise(text) > self.most_surprise


@dataclass(frozen=True)
class Topic:
    """How much of an answer its input has too."""

    gram: int
    least_overlap: float  # 0 where answers need not repeat their inputs

    @classmethod
    def of(cls, inputs: Sequence[str], outputs: Sequence[str]) -> Topic:
        """With the n-grams that best tell an input's answer from the next one's."""
        topics = []
        for gram in TOPIC_GRAMS:
            overlaps = sorted(map(partial(_overlap, gram), inputs, outputs, strict=True))
            topics.append(cls(gram, overlaps[int(RARE * len(overlaps))] / MARGIN))
        return max(
            topics, key=lambda topic: sum(map(topic.is_off, inputs, outputs[1:], strict=False))
        )

    def is_off(self, input: str, output: str) -> bool:
        return _overlap(self.gram, input, output) < self.least_overlap


@dataclass(frozen=True)
class Language:
    inputs: Side
    outputs: Side
    topic: Topic

    @classmethod
    def of(cls, pairs: Sequence[Sequence[str]]) -> Language | None:
        if len(pairs) < FEWEST_EXAMPLES:
            return None
        inputs, outputs = zip(*pairs, strict=True)
        return cls(Side.of(inputs), Side.of(outputs), Topic.of(inputs, outputs))

    def objection(self, input: str, output: str, *, is_proposal: bool) -> str:
        """Why this looks like gibberish or off topic, if it does."""
        if is_proposal and self.inputs.finds_odd(input):
            return ODD_INPUT
        if self.outputs.finds_odd(output):
            return ODD_OUTPUT
        return OFF_TOPIC if self.topic.is_off(input, output) else ""


def _steps(text: str) -> list[tuple[str, str]]:
    text = EDGE * CONTEXT + comparable(text)[:CHARACTERS_READ] + EDGE
    return [(text[at - CONTEXT : at], text[at]) for at in range(CONTEXT, len(text))]


def _trust(seen: Counter[str]) -> float:
    total = seen.total()
    return total / (total + len(seen))


def _overlap(gram: int, input: str, output: str) -> float:
    """The share of the output's n-grams that the input has too."""
    given, written = (
        {text[at : at + gram] for at in range(len(text) - gram + 1)}
        for text in (comparable(input).casefold(), comparable(output).casefold())
    )
    return len(given & written) / len(written) if written else 0
