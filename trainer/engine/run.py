"""One run, from the snapshot in its folder to the result."""

import json
import time
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

import torch

from trainer.engine import models, protocol
from trainer.engine.checkpoint import Checkpoint
from trainer.engine.devices import choose_device
from trainer.engine.errors import EngineError
from trainer.engine.events import Reporter
from trainer.engine.examples import Example, read_rows, split_rows
from trainer.engine.figures import pair_figures, rewrite_figures
from trainer.engine.interface import Model, Pair
from trainer.engine.protocol import HeldOutAnswer, Result, Settings
from trainer.engine.scratch import recipe
from trainer.engine.suspects import score_labels
from trainer.engine.training import Training

FEWEST_TO_TRAIN = 5


def run(folder: Path, reporter: Reporter) -> None:
    started = time.monotonic()
    settings = Settings(**json.loads((folder / protocol.SETTINGS).read_text(encoding="utf-8")))
    splits = split_rows(read_rows(folder / protocol.SNAPSHOT), reverse=settings.reverse)
    _require_enough(len(splits.train))
    device = choose_device(settings.device)
    seed = settings.seed % 2**63
    torch.manual_seed(seed)

    model, plan = recipe.prepare(splits.train, settings, device)
    train = _encode(model, splits.train)
    _require_enough(len(train))
    validation = _encode(model, splits.validation)
    checkpoint = Checkpoint(folder / protocol.CHECKPOINT, _run_key(folder))
    trainees = Training(
        model.members,
        [*train.values()],
        [*validation.values()],
        plan,
        seed,
        checkpoint,
        reporter,
        0.9,
    ).run()
    model.members = [trainee.member for trainee in trainees]
    models.save(model, folder / protocol.MODEL)

    reporter.advance(0.9, "Looking for wrong labels")
    readings = list(zip(*(trainee.readings() for trainee in trainees), strict=True))
    _write_lines(folder / protocol.SCORES, score_labels(model, [*train], readings))

    reporter.advance(0.95, "Measuring accuracy")
    answers = [_answers(model, examples) for examples in (splits.validation, splits.test)]
    _write_lines(
        folder / protocol.PREDICTIONS,
        (
            HeldOutAnswer(id=example.id, prediction=answer, correct=example.accepts(answer))
            for example, answer in zip(splits.validation, answers[0], strict=True)
        ),
    )
    figures = {"pairs": pair_figures, "rewrites": rewrite_figures}[settings.kind]
    left_out = len(splits.train) - len(train)
    result = Result(
        validation=figures(splits.validation, answers[0], splits.train),
        test=figures(splits.test, answers[1], splits.train),
        trained_on=len(train),
        too_long=left_out,
        notices=[],
        model=model.name,
        device=device.type,
        seconds=round(time.monotonic() - started, 1),
    )
    _write_lines(folder / protocol.RESULT, [result])
    reporter.advance(1.0, "Done")


def _require_enough(count: int) -> None:
    if count < FEWEST_TO_TRAIN:
        raise EngineError(
            f"Training needs at least {FEWEST_TO_TRAIN} usable training examples, and this "
            f"dataset has {count}. Add more examples, then train again."
        )


def _encode(model: Model, examples: list[Example]) -> dict[Example, Pair]:
    return {e: pair for e in examples if (pair := model.encode(e.input, e.output))}


def _answers(model: Model, examples: list[Example]) -> list[str]:
    return [best.text for [best] in model.predict([example.input for example in examples])]


def _run_key(folder: Path) -> str:
    files = (protocol.SETTINGS, protocol.SNAPSHOT)
    return blake2b(b"".join((folder / name).read_bytes() for name in files)).hexdigest()


def _write_lines(path: Path, records: Iterable[object]) -> None:
    draft = path.with_suffix(".partial")
    draft.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    draft.replace(path)
