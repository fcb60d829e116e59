"""What the two families of model have in common, so that one loop trains and judges both."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from trainer.engine.examples import Example

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Answer:
    text: str
    confidence: float  # from 0 to 1
    truncated: bool = False  # the input or the answer was too long to take whole


@dataclass(frozen=True)
class Explanation:
    """How a model reads one input and one output. The last symbol, "", is the decision to stop."""

    input_symbols: list[str]
    symbols: list[str]
    probabilities: list[float]  # one for each of `symbols`
    attention: list[list[float]]  # [symbol][input symbol]


@dataclass(frozen=True)
class Lengths:
    """In symbols."""

    longest: int  # of an input or output that the model takes whole
    longest_output: int  # in training
    growth: float  # the largest ratio of output to input in training

    @classmethod
    def of(cls, sizes: Sequence[tuple[int, int]], longest: int) -> Lengths:
        """From the sizes of the training inputs and outputs."""
        growth = max((written / (read + 2) for read, written in sizes), default=1.0)
        return cls(longest, max((written for _, written in sizes), default=0), growth)

    def limit(self, source: Sequence[int]) -> int:
        """Where an answer that has not ended is taken to be stuck in a loop."""
        expected = max(self.longest_output, min(self.growth * len(source), self.longest))
        return math.ceil(1.5 * expected) + 8


class Pair(NamedTuple):
    """An example as symbol ids. The target's last id is the decision to stop."""

    source: list[int]
    target: list[int]


class Reading(NamedTuple):
    """What a network makes of each symbol of a target."""

    losses: Floats
    margins: Floats  # log odds of the likeliest other symbol; above 0, the network disagrees


class Member(nn.Module, ABC):
    """One network of a model."""

    mixed_on_cpu = False  # while training: bfloat16 pays there only for large matrices

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def cost(self, pair: Pair) -> int:
        """The room that it takes in a batch, in symbols."""
        return len(pair.source) + len(pair.target)

    def whitened(self) -> list[str]:
        """The names of the matrices whose updates the optimizer should whiten."""
        return []

    @abstractmethod
    def loss(self, pairs: Sequence[Pair], rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        """The objective and the plain cross-entropy, summed. All chance comes from `rng`."""

    @abstractmethod
    def read(self, pairs: Sequence[Pair]) -> list[Reading]: ...


class Model(ABC):
    name: str  # for people
    family: str
    members: Sequence[Member]
    lengths: Lengths

    @abstractmethod
    def predict(self, inputs: Sequence[str], n_best: int = 1) -> list[list[Answer]]:
        """For each input, from one to `n_best` different answers, the best first."""

    def suggest(self, inputs: Sequence[str]) -> list[list[Answer]]:
        """One answer each, cheaply enough for all of the training examples."""
        return self.predict(inputs)

    @abstractmethod
    def explain(self, input: str, output: str) -> Explanation:
        """Symbols, their probabilities and attention, for an answer or for any other output."""

    @abstractmethod
    def fits(self, input: str, output: str = "") -> bool:
        """Whether the model can take them whole."""

    @abstractmethod
    def encode(self, input: str, output: str) -> Pair:
        """Of as much as fits."""

    @abstractmethod
    def spans(self, output: str) -> list[tuple[int, int]]:
        """The characters of `output` that each id of its target stands for."""

    def settle(self, trained: int, train: Sequence[Example], validation: Sequence[Example]) -> None:
        """After training: keep the members that were trained, and make any last choice."""
        self.members = self.members[:trained]

    @abstractmethod
    def save(self, folder: Path) -> dict[str, Any]:
        """Write the weights. Returns what else it takes to load them, as JSON values."""


class Audit(NamedTuple):
    """A reading of all the training labels."""

    after: float  # this share of the steps
    weight: float  # in their scores


@dataclass(frozen=True)
class Plan:
    """How to train each member. It counts steps, never seconds, so that runs repeat."""

    steps: int
    batch_size: int
    rate: float
    weight_decay: float
    capacity: int  # symbols that go through the network at once
    checks: int  # how often the validation examples are read
    checked: int  # and how many of them at most
    audits: Sequence[Audit]  # in order; the last one is at the end
    at_once: int = 1  # members that train side by side


@dataclass(frozen=True, eq=False)
class Design:
    model: Model  # not yet trained
    plan: Plan
    scout: Design | None = None  # the same in small


@dataclass(frozen=True)
class Recipe:
    """The designs that a run chooses from. They all encode text alike."""

    default: Design
    training_share: float  # of the run's time, roughly
    rivals: Sequence[Design] = ()
    scout_may_win: bool = True


def readings(log_probs: Tensor, target: Tensor, lengths: Sequence[int]) -> list[Reading]:
    """From log_probs [batch, time, symbols] and target [batch, time]."""
    given = log_probs.gather(2, target[..., None])[..., 0]
    rival = log_probs.scatter(2, target[..., None], -torch.inf).amax(2)
    losses, margins = (-given).cpu().numpy(), (rival - given).cpu().numpy()
    return [Reading(losses[i, :n], margins[i, :n]) for i, n in enumerate(lengths)]
