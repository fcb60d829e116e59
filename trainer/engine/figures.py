"""The published figures of a held-out split: each with n, an interval and trivial baselines."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, median

lazy import numpy as np

from curation.shares import wilson_interval
from curation.text import comparable
from trainer.engine.examples import Example
from trainer.engine.protocol import Figures
from trainer.engine.rouge import MEASURES, rouge, words

FEWEST_TO_PUBLISH = 10
RESAMPLES = 1000

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n")


def pair_figures(
    examples: Sequence[Example], answers: Mapping[str, str], train: Sequence[Example]
) -> Figures:
    figures = Figures(n=len(examples), accuracy=None, intervals={}, baselines={})
    if len(examples) < FEWEST_TO_PUBLISH:
        return figures
    accuracy = fmean(example.accepts(answers[example.input]) for example in examples)
    figures["accuracy"] = accuracy
    figures["intervals"]["accuracy"] = wilson_interval(accuracy, len(examples))
    [(commonest, _)] = Counter(comparable(example.output) for example in train).most_common(1)
    figures["baselines"] = {
        "Copy the input": {"accuracy": fmean(e.accepts(e.input) for e in examples)},
        "Most common output": {"accuracy": fmean(e.accepts(commonest) for e in examples)},
    }
    return figures


def rewrite_figures(
    examples: Sequence[Example], answers: Mapping[str, str], train: Sequence[Example]
) -> Figures:
    figures = pair_figures(examples, answers, train)
    means: dict[str, float] = {}
    if figures["accuracy"] is not None:
        measured = _measure_rewrites(examples, [answers[example.input] for example in examples])
        means = {name: fmean(values) for name, values in measured.items()}
        figures["intervals"] |= {name: bootstrap_interval(v) for name, v in measured.items()}
        share = median(len(example.output) / max(1, len(example.input)) for example in train)
        baselines = {
            "Copy the input": [example.input for example in examples],
            "First sentences": [first_sentences(example.input, share) for example in examples],
        }
        figures["baselines"] = {
            baseline: {name: fmean(v) for name, v in _measure_rewrites(examples, texts).items()}
            for baseline, texts in baselines.items()
        }
    figures["rouge1"], figures["rouge2"], figures["rougeL"] = map(means.get, MEASURES)
    figures["length_ratio"] = means.get("length_ratio")
    return figures


def first_sentences(text: str, share: float) -> str:
    """The whole sentences from the start that come closest to that share of the text."""
    ends = [match.start() for match in _SENTENCE_END.finditer(text)] + [len(text)]
    return text[: min(ends, key=lambda end: abs(end - share * len(text)))]


def bootstrap_interval(values: Sequence[float]) -> tuple[float, float]:
    rng, ordered = np.random.default_rng(0), np.sort(values)
    means = [rng.choice(ordered, len(ordered)).mean() for _ in range(RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


def _measure_rewrites(
    examples: Sequence[Example], answers: Sequence[str]
) -> dict[str, list[float]]:
    """Per measure, a value for each example. The length ratio is the answer's to the input's."""
    rows = [
        rouge(answer, example.accepted)
        | {"length_ratio": len(words(answer)) / max(1, len(words(example.input)))}
        for example, answer in zip(examples, answers, strict=True)
    ]
    return {name: [row[name] for row in rows] for name in rows[0]}
