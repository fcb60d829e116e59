"""The training loop: rounds of members side by side, until more would change nothing."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import partial
from statistics import fmean

import numpy as np
from torch import Tensor

from trainer.engine.checkpoint import Checkpoint
from trainer.engine.interface import Design, Pair
from trainer.engine.protocol import CurvePoint, Event
from trainer.engine.trainee import Standing, Trainee

FEWEST_TO_STOP_ON = 25  # validation examples
SOLVED = 0.99  # validation accuracy
PATIENCE = 0.4  # share of the planned steps without a better validation loss or accuracy


@dataclass
class History:
    """Of the first round, which decides how much more training there is."""

    curve: list[CurvePoint] = field(default_factory=list)
    agreement: float = 0.0  # share of validation examples that its members get all right or wrong


class Training:
    def __init__(
        self,
        design: Design,
        pairs: Sequence[Pair],
        validation: Sequence[Pair],
        *,
        seed: int,
        on_progress: Callable[[float], None],
        on_event: Callable[[Event], None] = lambda event: None,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        members, plan = design.model.members, design.plan
        self.trainees = [Trainee(m, pairs, plan, [seed, i]) for i, m in enumerate(members)]
        sample = np.random.default_rng(0).permutation(len(validation))[: plan.checked]
        self.validation = [validation[i] for i in sample.tolist()]
        self.plan, self.checkpoint = plan, checkpoint
        self.on_progress, self.on_event = on_progress, on_event
        self.history = History()

    @property
    def solved(self) -> bool:
        """Whether the latest check left next to nothing to gain."""
        enough = len(self.validation) >= FEWEST_TO_STOP_ON
        return enough and self.history.curve[-1]["validation_accuracy"] >= SOLVED

    def run(self) -> list[Trainee]:
        """The trainees that were needed."""
        self._resume()
        size = self.plan.at_once
        first, *later = (self.trainees[i : i + size] for i in range(0, len(self.trainees), size))
        with ThreadPoolExecutor(size) as pool:
            while not first[0].finished:
                self._stretch(first, pool)
                self._check(first, pool)
                self._save()
            if self.solved or self.history.agreement >= SOLVED:
                return first
            for group in later:
                for trainee in group:
                    trainee.standing.schedule = first[0].standing.schedule
                while not group[0].finished:
                    self._stretch(group, pool)
                    self._save()
        return self.trainees

    def _stretch(self, group: list[Trainee], pool: ThreadPoolExecutor) -> None:
        """Train up to the next check. Every curve begins at step 1, to replace a scout's whole."""
        step, every = group[0].standing.step, max(1, self.plan.steps // self.plan.checks)
        until = (step // every + 1) * every if step else 1
        list(pool.map(partial(Trainee.advance, until=until, tick=self._tick), group))

    def _tick(self) -> None:
        self.on_progress(fmean(trainee.progress for trainee in self.trainees))

    def _check(self, group: list[Trainee], pool: ThreadPoolExecutor) -> None:
        """Add a point to the curve, and finish sooner if the curve says so."""
        step = group[0].standing.step
        train_loss = fmean(trainee.standing.train_loss for trainee in group)
        point = CurvePoint(event="curve", step=step, train_loss=train_loss)
        self.history.curve.append(point)
        if self.validation:
            read = list(pool.map(partial(Trainee.read, pairs=self.validation), group))
            # Greedy decoding is right exactly when no symbol of the label has a likelier rival.
            right = np.array([[r.margins.max() < 0 for r in each] for each in read])
            losses = np.concatenate([r.losses for each in read for r in each])
            point["validation_loss"] = float(losses.mean())
            point["validation_accuracy"] = float(right.mean())
            if len(self.validation) >= FEWEST_TO_STOP_ON:
                self.history.agreement = float((right == right[0]).all(0).mean())
                if self.solved or self._stalled():
                    for trainee in group:
                        trainee.finish_within(step if self.solved else step // 2)
        self.on_event(point)

    def _stalled(self) -> bool:
        curve = self.history.curve
        lowest = min(curve, key=lambda point: point["validation_loss"])
        highest = max(curve, key=lambda point: point["validation_accuracy"])
        waited = curve[-1]["step"] - max(lowest["step"], highest["step"])
        return waited > PATIENCE * self.plan.steps

    def _save(self) -> None:
        if self.checkpoint and self.checkpoint.due:
            standings = [asdict(trainee.standing) for trainee in self.trainees]
            self.checkpoint.save(self._tensors(), [asdict(self.history), standings])
            self.on_event({"event": "checkpoint"})

    def _resume(self) -> None:
        if self.checkpoint and (notes := self.checkpoint.restore(self._tensors())):
            history, standings = notes
            self.history = History(**history)
            for trainee, standing in zip(self.trainees, standings, strict=True):
                trainee.standing = Standing.from_json(standing)
            for point in self.history.curve:
                self.on_event(point)

    def _tensors(self) -> dict[str, Tensor]:
        return {
            f"{number}.{name}": tensor
            for number, trainee in enumerate(self.trainees)
            for name, tensor in trainee.tensors().items()
        }
