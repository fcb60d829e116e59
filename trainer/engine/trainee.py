"""One network in training: its steps, and its doubts about the labels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor

from trainer.engine.batches import Batcher, shuffled_batches
from trainer.engine.devices import mixed_precision
from trainer.engine.errors import EngineError
from trainer.engine.interface import Member, Pair, Plan, Reading
from trainer.engine.optimizer import Optimizer
from trainer.engine.schedule import Schedule

READS_PER_LESSON = 3  # learning from an example costs about as much as reading it this often


@dataclass
class Standing:
    """Where a trainee is. With its tensors, this is all that a checkpoint holds."""

    schedule: Schedule
    step: int = 0
    audits: int = 0
    train_loss: float = 0.0  # per symbol, over the latest advance

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Standing:
        return cls(Schedule(*fields.pop("schedule")), **fields)


class Trainee:
    """Each random choice is seeded by its step or epoch, so there is no generator to restore."""

    def __init__(self, member: Member, pairs: Sequence[Pair], plan: Plan, seed: list[int]) -> None:
        self.member, self.pairs, self.plan, self.seed = member, pairs, plan, seed
        self.standing = Standing(Schedule.of(plan.steps))
        self.optimizer = Optimizer(member, member.whitened(), plan.weight_decay)
        self.batcher = Batcher(plan.capacity)
        # Weighted sums over the audits, for each symbol of each target: losses, then margins.
        self._audited = torch.zeros(2, sum(len(pair.target) for pair in pairs))
        self._read_in_this_audit = 0
        self._batches_per_epoch = math.ceil(len(pairs) / plan.batch_size)
        self._symbols_per_batch = self._audited.shape[1] / self._batches_per_epoch
        self._epoch: tuple[int, list[list[int]]] = (-1, [])

    @property
    def finished(self) -> bool:
        return self.standing.step >= self.standing.schedule.last_step

    @property
    def progress(self) -> float:
        standing, per_step = self.standing, READS_PER_LESSON * self.plan.batch_size
        read = standing.audits * len(self.pairs) + self._read_in_this_audit
        total = standing.schedule.last_step * per_step + len(self.plan.audits) * len(self.pairs)
        return min(1.0, (standing.step * per_step + read) / total)

    def tensors(self) -> dict[str, Tensor]:
        return {**self.optimizer.state(), "audited": self._audited}

    def advance(self, until: int, tick: Callable[[], None]) -> None:
        standing, last_step = self.standing, self.standing.schedule.last_step
        losses = []
        while standing.step < min(until, last_step):
            losses.append(self._step())
            tick()
        standing.train_loss = fmean(losses)
        for audit in self.plan.audits[standing.audits :]:
            if standing.step >= audit.after * last_step:
                self._audit(audit.weight / sum(each.weight for each in self.plan.audits), tick)

    def finish_within(self, steps: int) -> None:
        self.standing.schedule = self.standing.schedule.shortened(self.standing.step, max(1, steps))

    @torch.no_grad()
    def read(self, pairs: Sequence[Pair]) -> list[Reading]:
        self.member.eval()
        return self.batcher.map(self.member.read, pairs, self.member.cost)

    def readings(self) -> list[Reading]:
        """For each training pair, the mean over the audits."""
        ends = np.cumsum([len(pair.target) for pair in self.pairs])
        return [Reading(*part) for part in np.split(self._audited.numpy(), ends[:-1], axis=1)]

    def _step(self) -> float:
        standing, batch = self.standing, self._next_batch()
        rng = np.random.default_rng([*self.seed, 1, standing.step])

        def learn(pairs: list[Pair]) -> list[float]:
            with mixed_precision(self.member.device, on_cpu=self.member.mixed_on_cpu):
                objective, cross_entropy = self.member.loss(pairs, rng)
            torch.autograd.backward(objective / self._symbols_per_batch)
            return [cross_entropy.item() / len(pairs)] * len(pairs)

        self.member.train()
        loss = sum(
            self.batcher.map(learn, batch, self.member.cost, self.optimizer.forget_gradients)
        )
        standing.step += 1
        rate = self.plan.rate * standing.schedule.height(standing.step)
        if not (math.isfinite(loss) and self.optimizer.step(standing.step, rate)):
            raise EngineError(
                f"The loss stopped being a number (NaN) at step {standing.step}. "
                "Train again with another seed or another model."
            )
        return loss / sum(len(pair.target) for pair in batch)

    def _next_batch(self) -> list[Pair]:
        epoch, place = divmod(self.standing.step, self._batches_per_epoch)
        if self._epoch[0] != epoch:
            sizes = [self.member.cost(pair) for pair in self.pairs]
            rng = np.random.default_rng([*self.seed, 0, epoch])
            self._epoch = (epoch, shuffled_batches(sizes, self._batches_per_epoch, rng))
        return [self.pairs[i] for i in self._epoch[1][place]]

    @torch.no_grad()
    def _audit(self, weight: float, tick: Callable[[], None]) -> None:
        """Read every training label."""

        def read(pairs: list[Pair]) -> list[Reading]:
            self._read_in_this_audit += len(pairs)
            tick()
            return self.member.read(pairs)

        self.member.eval()
        readings = self.batcher.map(read, self.pairs, self.member.cost)
        self._audited += weight * torch.from_numpy(np.hstack(readings))
        self._read_in_this_audit = 0
        self.standing.audits += 1
