"""One network in training: its steps, its schedule, and its doubts about the labels."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from trainer.engine.batches import Batcher, shuffled_batches
from trainer.engine.devices import mixed_precision
from trainer.engine.errors import EngineError
from trainer.engine.interface import Member, Pair, Reading
from trainer.engine.optimizer import Optimizer

LONGEST_WARM_UP = 30
COOL_DOWN_SHARE = 0.7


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
    audits: int  # how often the training labels are read, the last time at the end
    at_once: int = 1  # members that train side by side
    whitened: Collection[str] = ()


@dataclass
class Standing:
    """Where a trainee is. With its tensors, this is all that a checkpoint holds."""

    cool_from: int
    last_step: int
    step: int = 0
    audits: int = 0
    train_losses: list[float] = field(default_factory=list)  # since the last check


class Trainee:
    def __init__(self, member: Member, pairs: Sequence[Pair], plan: Plan, seed: list[int]) -> None:
        self.member, self.pairs, self.plan, self.seed = member, pairs, plan, seed
        self.standing = Standing(int(plan.steps * (1 - COOL_DOWN_SHARE)), plan.steps)
        self.optimizer = Optimizer(member, plan.whitened, plan.weight_decay)
        self.batcher = Batcher(plan.capacity)
        # Sums over the audits, for every target symbol of every pair: losses, then margins.
        self.audited = torch.zeros(2, sum(len(pair.target) for pair in pairs))
        self._batches_per_epoch = math.ceil(len(pairs) / plan.batch_size)
        self._symbols_per_batch = self.audited.shape[1] / self._batches_per_epoch
        self._epoch: tuple[int, list[list[int]]] = (-1, [])

    @property
    def finished(self) -> bool:
        return self.standing.step >= self.standing.last_step

    def tensors(self) -> dict[str, Tensor]:
        return {**self.optimizer.state(), "audited": self.audited}

    def step(self) -> None:
        batch = self._next_batch()
        rng = np.random.default_rng([*self.seed, 1, self.standing.step])

        def learn(pairs: list[Pair]) -> list[float]:
            with mixed_precision(self.member.device):
                objective, cross_entropy = self.member.loss(pairs, rng)
            torch.autograd.backward(objective / self._symbols_per_batch)
            return [cross_entropy.item() / len(pairs)] * len(pairs)

        self.member.train()
        loss = sum(self.batcher.map(learn, batch, _size, self.optimizer.forget_gradients))
        if not math.isfinite(loss):
            raise EngineError(
                f"The loss stopped being a number (NaN) at step {self.standing.step + 1}. "
                "Train again with another seed or another model."
            )
        self.standing.step += 1
        self.standing.train_losses.append(loss / sum(len(pair.target) for pair in batch))
        self.optimizer.step(self.standing.step, self._rate())

    def cool_down(self, steps: int) -> None:
        """Finish within that many more steps, lowering the rate from where it is now."""
        standing = self.standing
        if standing.step + steps < standing.last_step:
            height = self._cooling()
            standing.last_step = standing.step + steps
            standing.cool_from = standing.last_step - round(steps / height)

    @torch.no_grad()
    def read(self, pairs: Sequence[Pair]) -> list[Reading]:
        self.member.eval()
        return self.batcher.map(self.member.read, pairs, _size)

    def audit(self) -> None:
        """Read every training label. Wrong ones stand out most before they are memorised."""
        self.audited += torch.from_numpy(np.concatenate(self.read(self.pairs), axis=1))
        self.standing.audits += 1

    def readings(self) -> list[Reading]:
        """For each training pair, the mean over the audits."""
        ends = np.cumsum([len(pair.target) for pair in self.pairs])
        means = (self.audited / self.standing.audits).numpy()
        return [Reading(*part) for part in np.split(means, ends[:-1], axis=1)]

    def _next_batch(self) -> list[Pair]:
        epoch, place = divmod(self.standing.step, self._batches_per_epoch)
        if self._epoch[0] != epoch:
            sizes = [pair.size for pair in self.pairs]
            rng = np.random.default_rng([*self.seed, 0, epoch])
            self._epoch = (epoch, shuffled_batches(sizes, self._batches_per_epoch, rng))
        return [self.pairs[i] for i in self._epoch[1][place]]

    def _rate(self) -> float:
        warming = self.standing.step / min(LONGEST_WARM_UP, self.plan.steps / 10)
        return self.plan.rate * min(warming, self._cooling())

    def _cooling(self) -> float:
        standing = self.standing
        left = standing.last_step + 1 - standing.step
        return min(1.0, left / (standing.last_step + 1 - standing.cool_from))


def _size(pair: Pair) -> int:
    return pair.size
