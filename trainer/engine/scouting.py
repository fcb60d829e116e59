"""Small models try a task first. One may solve it; otherwise they show which design suits it."""

from collections.abc import Sequence
from dataclasses import dataclass

from trainer.engine.checkpoint import Checkpoint
from trainer.engine.events import Reporter
from trainer.engine.interface import Design, Model, Pair, Recipe
from trainer.engine.trainee import Trainee
from trainer.engine.training import FEWEST_TO_STOP_ON, Training

SCOUT_SHARE = 0.05  # of the progress bar, each
DEFAULT_ADVANTAGE = 0.85  # a rival's validation loss must be below this share of the default's


@dataclass
class Course:
    """The data of a run, and where its training reports to."""

    pairs: Sequence[Pair]
    validation: Sequence[Pair]
    seed: int
    checkpoint: Checkpoint
    reporter: Reporter

    def train(self, recipe: Recipe) -> tuple[Model, list[Trainee]]:
        default = recipe.default
        losses: dict[Design, float] = {}
        designs = [*recipe.rivals, default] if len(self.validation) >= FEWEST_TO_STOP_ON else []
        for design in designs:
            if design.scout:
                training = self._scout(design.scout, start=SCOUT_SHARE * len(losses))
                if training.solved and recipe.scout_may_win:
                    return design.scout.model, training.trainees
                loss = training.history.curve[-1]["validation_loss"]
                losses[design] = loss * DEFAULT_ADVANTAGE if design is default else loss

        chosen = min(losses, key=losses.__getitem__, default=default)
        span = SCOUT_SHARE * len(losses), recipe.training_share
        trainees = Training(
            chosen,
            self.pairs,
            self.validation,
            seed=self.seed,
            on_progress=self.reporter.stage("Training", *span),
            on_event=self.reporter.send,
            checkpoint=self.checkpoint,
        ).run()
        return chosen.model, trainees

    def _scout(self, scout: Design, start: float) -> Training:
        """It takes seconds, so a resumed run simply repeats it."""
        training = Training(
            scout,
            self.pairs,
            self.validation,
            seed=self.seed,
            on_progress=self.reporter.stage("Training", start, start + SCOUT_SHARE),
            on_event=self.reporter.send,
        )
        training.run()
        return training
