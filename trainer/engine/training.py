"""The training loop: rounds of members side by side, until more would change nothing."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import partial
from statistics import fmean

import numpy as np
from torch import Tensor

from trainer.engine.checkpoint import Checkpoint
from trainer.engine.events import Reporter
from trainer.engine.interface import Member, Pair
from trainer.engine.protocol import CurvePoint
from trainer.engine.trainee import Plan, Standing, Trainee

FEWEST_TO_STOP_ON = 10  # validation examples
SOLVED = 0.99  # validation accuracy
PATIENCE = 0.35  # share of the planned steps without a better validation loss or accuracy


@dataclass
class History:
    curve: list[CurvePoint] = field(default_factory=list)  # of the first round
    solved: bool = False


class Training:
    def __init__(
        self,
        members: Sequence[Member],
        pairs: Sequence[Pair],
        validation: Sequence[Pair],
        plan: Plan,
        seed: int,
        checkpoint: Checkpoint,
        reporter: Reporter,
        share_of_run: float,
    ) -> None:
        self.trainees = [Trainee(m, pairs, plan, [seed, i]) for i, m in enumerate(members)]
        sample = np.random.default_rng(0).permutation(len(validation))[: plan.checked]
        self.validation = [validation[i] for i in sample]
        self.plan, self.checkpoint, self.reporter = plan, checkpoint, reporter
        self.share_of_run = share_of_run
        self.history = History()

    def run(self) -> list[Trainee]:
        """The trainees that were trained. An easy task needs only the first round of them."""
        self._resume()
        with ThreadPoolExecutor(self.plan.at_once) as pool:
            for start in range(0, len(self.trainees), self.plan.at_once):
                group = self.trainees[start : start + self.plan.at_once]
                while not all(trainee.finished for trainee in group):
                    self._stretch(group, pool)
                if self.history.solved:
                    break
                for trainee in self.trainees[start + self.plan.at_once :]:
                    if trainee.standing.step == 0:
                        trainee.standing.last_step = group[0].standing.last_step
                        trainee.standing.cool_from = group[0].standing.cool_from
        return [trainee for trainee in self.trainees if trainee.finished]

    def _stretch(self, group: list[Trainee], pool: ThreadPoolExecutor) -> None:
        """Train up to the next check."""
        standing = group[0].standing
        until = min(standing.last_step, standing.step + max(1, self.plan.steps // self.plan.checks))
        list(pool.map(partial(self._advance, until=until), group))
        if group[0] is self.trainees[0]:
            self._check(group, pool)
        if self.checkpoint.due:
            standings = [asdict(trainee.standing) for trainee in self.trainees]
            self.checkpoint.save(self._tensors(), [asdict(self.history), standings])
            self.reporter.send({"event": "checkpoint"})

    def _advance(self, trainee: Trainee, until: int) -> None:
        standing = trainee.standing
        while standing.step < until:
            trainee.step()
            done = fmean(t.standing.step / t.standing.last_step for t in self.trainees)
            self.reporter.advance(done * self.share_of_run, "Training")
        if standing.step * self.plan.audits >= (standing.audits + 1) * standing.last_step:
            trainee.audit()

    def _check(self, group: list[Trainee], pool: ThreadPoolExecutor) -> None:
        """Add a point to the curve, and start to cool down if the curve says so."""
        step = group[0].standing.step
        train_loss = fmean(loss for trainee in group for loss in trainee.standing.train_losses)
        for trainee in group:
            trainee.standing.train_losses.clear()
        point = CurvePoint(event="curve", step=step, train_loss=train_loss)
        if self.validation:
            read = [r for rs in pool.map(lambda t: t.read(self.validation), group) for r in rs]
            point["validation_loss"] = float(np.concatenate([r.losses for r in read]).mean())
            # Greedy decoding is right exactly when no symbol of the label has a likelier rival.
            point["validation_accuracy"] = fmean(r.margins.max() < 0 for r in read)
        self.history.curve.append(point)
        self.reporter.send(point)

        if len(self.validation) >= FEWEST_TO_STOP_ON:
            self.history.solved |= point["validation_accuracy"] >= SOLVED
            if self.history.solved or self._stalled():
                for trainee in group:
                    trainee.cool_down(step if self.history.solved else step // 2)

    def _stalled(self) -> bool:
        curve = self.history.curve
        lowest = min(curve, key=lambda point: point["validation_loss"])
        highest = max(curve, key=lambda point: point["validation_accuracy"])
        waited = curve[-1]["step"] - max(lowest["step"], highest["step"])
        return waited > PATIENCE * self.plan.steps

    def _resume(self) -> None:
        if notes := self.checkpoint.restore(self._tensors()):
            history, standings = notes
            self.history = History(**history)
            for trainee, standing in zip(self.trainees, standings, strict=True):
                trainee.standing = Standing(**standing)
            for point in self.history.curve:
                self.reporter.send(point)

    def _tensors(self) -> dict[str, Tensor]:
        return {
            f"{number}.{name}": tensor
            for number, trainee in enumerate(self.trainees)
            for name, tensor in trainee.tensors().items()
        }
