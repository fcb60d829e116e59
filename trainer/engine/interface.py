"""What the two families of model have in common, so that one loop trains and judges both."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

Floats = NDArray[np.float32]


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


class Pair(NamedTuple):
    """An example as symbol ids. The target's last id is the decision to stop."""

    source: list[int]
    target: list[int]

    @property
    def size(self) -> int:
        return len(self.source) + len(self.target)


class Reading(NamedTuple):
    """What a network makes of each symbol of a target."""

    losses: Floats
    margins: Floats  # log odds of the likeliest other symbol; above 0, the network disagrees


class Member(nn.Module, ABC):
    """One network of a model."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def loss(self, pairs: Sequence[Pair], rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        """The objective and the plain cross-entropy, summed. All chance comes from `rng`."""

    @abstractmethod
    def read(self, pairs: Sequence[Pair]) -> list[Reading]: ...


class Model(ABC):
    name: str  # for people
    family: str
    members: Sequence[Member]

    @abstractmethod
    def predict(self, inputs: Sequence[str], n_best: int = 1) -> list[list[Answer]]:
        """For each input, from one to `n_best` different answers, the best first."""

    @abstractmethod
    def explain(self, input: str, output: str) -> Explanation:
        """Symbols, their probabilities and attention, for an answer or for any other output."""

    @abstractmethod
    def encode(self, input: str, output: str) -> Pair | None:
        """None if the example is too long for this model."""

    @abstractmethod
    def spans(self, output: str) -> list[tuple[int, int]]:
        """The characters of `output` that each id of its target stands for."""

    @abstractmethod
    def save(self, folder: Path) -> dict[str, Any]:
        """Write the weights. Returns what else it takes to load them, as JSON values."""


def readings(log_probs: Tensor, target: Tensor, lengths: Sequence[int]) -> list[Reading]:
    """From log_probs [batch, time, symbols] and target [batch, time]."""
    given = log_probs.gather(2, target[..., None])[..., 0]
    rival = log_probs.scatter(2, target[..., None], -torch.inf).amax(2)
    losses, margins = (-given).cpu().numpy(), (rival - given).cpu().numpy()
    return [Reading(losses[i, :n], margins[i, :n]) for i, n in enumerate(lengths)]
