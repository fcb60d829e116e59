"""One run, from the snapshot in its folder to the result."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2b
from pathlib import Path

import torch

from curation.portions import portions
from trainer.engine import models, protocol
from trainer.engine.checkpoint import Checkpoint
from trainer.engine.devices import choose_device
from trainer.engine.errors import EngineError
from trainer.engine.events import Reporter
from trainer.engine.examples import Example, Splits, read_rows, split_rows, without_near_duplicates
from trainer.engine.figures import pair_figures, rewrite_figures
from trainer.engine.interface import Answer, Recipe
from trainer.engine.notices import notices
from trainer.engine.protocol import HeldOutAnswer, Result, Settings
from trainer.engine.scouting import Course
from trainer.engine.scratch.recipe import scratch_recipe
from trainer.engine.suspects import PAIRS, REWRITES, disputed, score_labels
lazy from trainer.engine.pretrained.recipe import pretrained_recipe

FEWEST_TO_TRAIN = 5
KINDS = {"pairs": (pair_figures, PAIRS), "rewrites": (rewrite_figures, REWRITES)}
INPUTS_PER_REPORT, CHARACTERS_PER_REPORT = 250, 80_000


def run(folder: Path, reporter: Reporter) -> None:
    try:
        _run(folder, reporter)
    except torch.OutOfMemoryError:  # outside any batch, so a smaller one would not help
        raise EngineError(
            "The model does not fit in the GPU's memory. Choose a smaller model, or free the GPU."
        ) from None


def _run(folder: Path, reporter: Reporter) -> None:
    started = time.monotonic()
    settings = Settings(**json.loads((folder / protocol.SETTINGS).read_text()))
    splits = split_rows(read_rows(folder / protocol.SNAPSHOT), reverse=settings.reverse)
    if settings.kind == "rewrites":  # in a short pair, a small change is often the whole point
        splits = without_near_duplicates(splits)
    _require_enough(splits.train)
    device = choose_device(settings.device)
    recipe = _recipe(splits.train, settings, device, reporter)

    fits, encode = recipe.default.model.fits, recipe.default.model.encode
    usable = [example for example in splits.train if fits(example.input, example.output)]
    validation = [example for example in splits.validation if fits(example.input, example.output)]
    _require_enough(usable)
    model, trainees = Course(
        pairs=[encode(example.input, example.output) for example in usable],
        validation=[encode(example.input, example.output) for example in validation],
        seed=settings.seed % 2**32,
        checkpoint=Checkpoint(folder / protocol.CHECKPOINT, _run_key(folder)),
        reporter=reporter,
    ).train(recipe)
    model.settle(len(trainees), usable, validation)
    models.save(model, folder / protocol.MODEL)

    figures, scoring = KINDS[settings.kind]
    readings = list(zip(*(trainee.readings() for trainee in trainees), strict=True))
    held_out = [*splits.validation, *splits.test]
    start, threads = recipe.training_share, recipe.default.plan.at_once
    halfway = (start + 1) / 2
    stage = reporter.stage("Looking for wrong labels", start, halfway)
    suggestions = _answer(model.suggest, disputed(usable, readings), threads, stage)
    _write(folder / protocol.SCORES, score_labels(model, scoring, usable, readings, suggestions))
    stage = reporter.stage("Measuring accuracy", halfway)
    answers = _answer(model.predict, held_out, threads, stage)
    _write(folder / protocol.PREDICTIONS, _held_out_answers(splits, answers))

    cut = sum(not fits(example.input, example.output) for example in held_out)
    left_out = len(splits.train) - len(usable)
    result = Result(
        validation=figures(splits.validation, answers, splits.train),
        test=figures(splits.test, answers, splits.train),
        trained_on=len(usable),
        too_long=left_out + cut,
        notices=notices(splits, left_out=left_out, cut=cut, longest=model.lengths.longest),
        model=model.name,
        device=device.type,
        seconds=round(time.monotonic() - started, 1),
    )
    _write(folder / protocol.RESULT, [result])
    reporter.stage("Done", 1.0)


def _require_enough(examples: Sequence[Example]) -> None:
    if len(examples) < FEWEST_TO_TRAIN:
        raise EngineError(
            f"Training needs at least {FEWEST_TO_TRAIN} usable training examples, and this "
            f"dataset has {len(examples)}. Add more examples, then train again."
        )


def _recipe(
    examples: Sequence[Example], settings: Settings, device: torch.device, reporter: Reporter
) -> Recipe:
    torch.manual_seed(settings.seed % 2**32)
    if settings.kind == "pairs" and not settings.pretrained:
        return scratch_recipe(examples, settings, device)
    reporter.stage("Loading the pretrained model", 0.0)
    return pretrained_recipe(examples, settings, device)


def _answer(
    predict: Callable[[Sequence[str]], list[list[Answer]]],
    examples: Sequence[Example],
    threads: int,
    progress: Callable[[float], None],
) -> dict[str, str]:
    ordered = sorted({example.input for example in examples}, key=lambda text: (len(text), text))
    parts = list(portions(ordered, len, enough=CHARACTERS_PER_REPORT, most_items=INPUTS_PER_REPORT))
    answers: dict[str, str] = {}
    with ThreadPoolExecutor(threads) as pool:
        for part, found in zip(parts, pool.map(predict, parts), strict=True):
            answers |= {text: best.text for text, [best] in zip(part, found, strict=True)}
            progress(len(answers) / len(ordered))
    return answers


def _held_out_answers(splits: Splits, answers: dict[str, str]) -> Iterable[HeldOutAnswer]:
    for example in splits.validation:
        text = answers[example.input]
        yield HeldOutAnswer(id=example.id, prediction=text, correct=example.accepts(text))


def _run_key(folder: Path) -> str:
    files = (protocol.SETTINGS, protocol.SNAPSHOT)
    return blake2b(b"".join((folder / name).read_bytes() for name in files)).hexdigest()


def _write(path: Path, records: Iterable[object]) -> None:
    draft = path.with_suffix(".partial")
    draft.write_text("".join(json.dumps(record) + "\n" for record in records))
    draft.replace(path)
