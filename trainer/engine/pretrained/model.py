"""A fine-tuned pretrained model: text in, exact text out."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch

from trainer.engine.batches import Batcher
from trainer.engine.interface import Answer, Explanation, Lengths, Model, Pair
from trainer.engine.pretrained.hub import fetch
from trainer.engine.pretrained.lossless import LosslessTokenizer
from trainer.engine.pretrained.network import Network

# Large, since a batch takes as many steps as its longest answer, and a step has a fixed cost.
CAPACITY = {"cpu": 12_000, "cuda": 60_000}
LONGEST_TOKEN = 30  # characters; no more text than this per symbol is worth tokenizing
REWARD = 0.2  # nats for each symbol, where beams choose the answer


@dataclass(frozen=True)
class Task:
    name: str  # of the model that was fine-tuned
    prompt: str  # goes before each input
    may_repeat: bool  # a phrase, more often than the input does
    beams: int = 1  # that search for the best answer


class FineTuned(Model):
    family = "pretrained"
    members: Sequence[Network]

    def __init__(
        self, network: Network, tokenizer: LosslessTokenizer, task: Task, lengths: Lengths
    ) -> None:
        self.members, self.tokenizer, self.task, self.lengths = [network], tokenizer, task, lengths
        self.name = task.name
        self._before, self._after = _frame(tokenizer.native, "text")
        self._before += tokenizer.encode(task.prompt)
        self._opening, _ = _frame(tokenizer.native, "text_target")
        self._batcher = Batcher(CAPACITY[network.device.type])

    @classmethod
    def load(cls, folder: Path, manifest: dict[str, Any]) -> FineTuned:
        inner, native = fetch(folder)
        return cls(
            Network(inner, native.eos_token_id),
            LosslessTokenizer(native, manifest["borrowed"], manifest["characters"]),
            Task(**manifest["task"]),
            Lengths(**manifest["lengths"]),
        )

    def save(self, folder: Path) -> dict[str, Any]:
        self.members[0].inner.save_pretrained(folder)
        self.tokenizer.native.save_pretrained(folder)
        return {
            "borrowed": self.tokenizer.borrowed,
            "characters": self.tokenizer.characters,
            "task": asdict(self.task),
            "lengths": asdict(self.lengths),
        }

    def fits(self, input: str, output: str = "") -> bool:
        return max(len(self._ids(input)), len(self._ids(output))) <= self.lengths.longest

    def encode(self, input: str, output: str) -> Pair:
        longest = self.lengths.longest
        target = [*self._opening, *self._ids(output)[:longest], self.members[0].end]
        return Pair([*self._before, *self._ids(input)[:longest], *self._after], target)

    def spans(self, output: str) -> list[tuple[int, int]]:
        inner = [(token.start, token.end) for token in self.tokenizer.tokens(output)]
        return [(0, 0)] * len(self._opening) + inner + [(len(output), len(output))]

    def predict(self, inputs: Sequence[str], n_best: int = 1) -> list[list[Answer]]:
        return self._predict(inputs, self.task.beams, n_best)

    def suggest(self, inputs: Sequence[str]) -> list[list[Answer]]:
        return self._predict(inputs, beams=1, n_best=1)

    @torch.no_grad()
    def explain(self, input: str, output: str) -> Explanation:
        network, pair = self.members[0].eval(), self.encode(input, output)
        network.inner.set_attn_implementation("eager")  # the fused kernels keep their weights
        layers = network.follow([pair], output_attentions=True).cross_attentions
        attention = torch.cat(layers).mean((0, 1))  # over layers and heads
        probabilities = np.exp(-network.read([pair])[0].losses)
        read, written = ([self.tokenizer.decode([id]) for id in ids] for ids in pair)
        return Explanation(read, written, probabilities.tolist(), attention.tolist())

    def _ids(self, text: str) -> list[int]:
        return self.tokenizer.encode(text[: LONGEST_TOKEN * self.lengths.longest])

    @torch.no_grad()
    def _predict(self, inputs: Sequence[str], beams: int, n_best: int) -> list[list[Answer]]:
        self.members[0].eval()
        items = [(self.encode(text, "").source, self.fits(text)) for text in inputs]
        answer, widest = partial(self._answer, beams=beams, n_best=n_best), max(beams, n_best)
        return self._batcher.map(answer, items, lambda item: widest * (len(item[0]) + 32))

    def _answer(
        self, batch: list[tuple[list[int], bool]], beams: int, n_best: int
    ) -> list[list[Answer]]:
        sources = [source for source, _ in batch]
        limits = [min(self.lengths.limit(source), self.lengths.longest + 2) for source in sources]
        write = partial(self.members[0].write, sources, limits, may_repeat=self.task.may_repeat)
        # The narrower search leads, so that the best answer does not depend on `n_best`.
        widths = sorted({beams, max(beams, n_best)})
        searches = [write(width, reward=REWARD if beams > 1 else 0.0) for width in widths]
        answers = []
        for (_, fits), limit, *found in zip(batch, limits, *searches, strict=True):
            ranked: dict[str, Answer] = {}
            for beam in chain(*found):
                text = self.tokenizer.decode(beam.symbols)
                truncated = not fits or len(beam.symbols) >= limit
                ranked.setdefault(text, Answer(text, math.exp(beam.log_prob), truncated))
            answers.append([*ranked.values()][:n_best])
        return answers


def _frame(native: Any, side: str) -> tuple[list[int], list[int]]:
    """The special ids that the tokenizer puts before and after a text."""
    framed = native(**{side: "a"})["input_ids"]
    bare = native(**{side: "a"}, add_special_tokens=False)["input_ids"]
    start = framed.index(bare[0])
    return framed[:start], framed[start + len(bare) :]
