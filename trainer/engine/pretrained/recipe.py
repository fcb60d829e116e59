"""Chooses a pretrained model, and sizes its fine-tuning to the data and the device."""

import math
from collections.abc import Sequence
from typing import Any

import torch

from trainer.engine.examples import Example
from trainer.engine.interface import Audit, Design, Lengths, Plan, Recipe
from trainer.engine.pretrained.hub import fetch
from trainer.engine.pretrained.lossless import LosslessTokenizer
from trainer.engine.pretrained.model import FineTuned, Task
from trainer.engine.pretrained.network import Network
from trainer.engine.protocol import Settings

SYMBOLS_TO_READ = {"cpu": 520_000, "cuda": 3_000_000}  # in training, at standard effort
CAPACITY = {"cpu": 1_400, "cuda": 16_000}
EFFORT = {"quick": 0.2, "standard": 1.0, "thorough": 4.0}
LONGEST = 1024  # symbols; attention costs the square of it
FRAME_ROOM = 16  # symbols kept free for the prompt and special ids
BATCH_SIZE = 8
RATE_PER_WEIGHT = 1.2e-3
EPOCHS = 5
FEWEST_STEPS = 150
BEAMS = 3
SHORT = 64  # symbols in a typical rewrite; for longer ones, beams take too long


def pretrained_recipe(
    examples: Sequence[Example], settings: Settings, device: torch.device
) -> Recipe:
    name = settings.pretrained or default_model(device)
    inner, native = fetch(name)
    texts = [text for example in examples for text in (example.input, example.output)]
    tokenizer = LosslessTokenizer.fit(native, texts)
    longest = min(LONGEST, getattr(inner.config, "max_position_embeddings", LONGEST)) - FRAME_ROOM
    sizes = [(len(tokenizer.encode(e.input)), len(tokenizer.encode(e.output))) for e in examples]
    sizes = [size for size in sizes if max(size) <= longest]

    # With time for only a few epochs, dropout and the lower layers cost more than they give.
    thrifty = device.type == "cpu"
    _freeze(inner, lower_encoder=thrifty)
    network = Network(inner.to(device), native.eos_token_id, dropout=not thrifty)
    rewrites = settings.kind == "rewrites"
    prompt = _summary_prompt(inner) if rewrites and not settings.reverse else ""
    short = sum(written for _, written in sizes) <= SHORT * len(sizes)
    task = Task(name, prompt, may_repeat=not rewrites, beams=BEAMS if rewrites and short else 1)
    model = FineTuned(network, tokenizer, task, Lengths.of(sizes, longest))

    symbols_per_step = BATCH_SIZE * (1 + sum(map(sum, sizes)) / max(1, len(sizes)))
    wanted = max(FEWEST_STEPS, EPOCHS * len(sizes) / BATCH_SIZE)
    affordable = SYMBOLS_TO_READ[device.type] / symbols_per_step
    steps = math.ceil(min(wanted, affordable) * EFFORT[settings.effort])
    epochs = steps * BATCH_SIZE // max(1, len(sizes))
    plan = Plan(
        steps=steps,
        batch_size=BATCH_SIZE,
        rate=_rate(inner),
        weight_decay=0.0,
        capacity=CAPACITY[device.type],
        checks=min(20, 1 + steps // 8),  # on a CPU, each costs as much as a step or two
        checked=25 if thrifty else 200,
        audits=[Audit(0.25, 2), Audit(1, 1)] if epochs >= 3 else [Audit(1, 1)],
    )
    return Recipe(Design(model, plan), training_share=0.65)


def default_model(device: torch.device) -> str:
    """The largest Flan-T5 that the device fine-tunes comfortably."""
    if device.type == "cpu":
        return "google/flan-t5-small"
    gigabytes = torch.cuda.get_device_properties(device).total_memory / 2**30
    return "google/flan-t5-large" if gigabytes > 30 else "google/flan-t5-base"


def _freeze(inner: Any, *, lower_encoder: bool) -> None:
    """Embeddings stay as they are: most of their rows never occur in a small dataset."""
    inner.get_output_embeddings().requires_grad_(False)
    for module in inner.modules():
        if isinstance(module, torch.nn.Embedding):
            module.requires_grad_(False)
    if lower_encoder:
        stacks = [m for m in inner.get_encoder().children() if isinstance(m, torch.nn.ModuleList)]
        for layers in stacks:
            layers[: len(layers) // 2].requires_grad_(False)


def _summary_prompt(inner: Any) -> str:
    tasks = getattr(inner.config, "task_specific_params", None) or {}
    return str(tasks.get("summarization", {}).get("prefix", "")).strip()


def _rate(inner: Any) -> float:
    """In proportion to the size of the weights, which is ten times larger in T5 than in BART."""
    matrices = [p for p in inner.parameters() if p.requires_grad and p.dim() == 2]
    typical = torch.stack([matrix.detach().std() for matrix in matrices]).median()
    return RATE_PER_WEIGHT * float(typical)
