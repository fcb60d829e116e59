"""The model that is trained from scratch: text in, text out, and networks in between."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from trainer.engine.batches import Batcher
from trainer.engine.examples import Example
from trainer.engine.interface import Answer, Explanation, Lengths, Model, Pair
from trainer.engine.scratch.network import Network, Shape
from trainer.engine.scratch.precedents import Precedents
from trainer.engine.scratch.symbols import END, Script, Vocabulary
from trainer.engine.scratch.vote import mean_losses, unanimous, vote
from trainer.engine.search import Beam

WEIGHTS = "model.safetensors"
CAPACITY = 5000
CTC_VOTE = 0.5
SAMPLE = 200  # examples that decide whether the CTC heads get that vote
MANY = 6000  # examples, from which wider networks, larger batches and precedents pay
PRECEDENT_SAMPLE = 2000  # validation examples that decide how much precedents count


class Ensemble(Model):
    family = "scratch"
    name = "Attention LSTM, trained from scratch"
    members: Sequence[Network]

    def __init__(
        self,
        scripts: tuple[Script, Script],
        vocabulary: Vocabulary,
        lengths: Lengths,
        shape: Shape,
        count: int,
    ) -> None:
        self.input_script, self.output_script = scripts
        self.vocabulary, self.lengths, self.shape = vocabulary, lengths, shape
        self.members = [Network(shape, backwards=number % 2 == 1) for number in range(count)]
        self.ctc_vote, self.precedents = 0.0, Precedents()
        self._batcher = Batcher(CAPACITY)

    @classmethod
    def load(cls, folder: Path, manifest: dict[str, Any]) -> Ensemble:
        model = cls(
            (Script(**manifest["input"]), Script(**manifest["output"])),
            Vocabulary(**manifest["vocabulary"]),
            Lengths(**manifest["lengths"]),
            Shape(**manifest["shape"]),
            manifest["members"],
        )
        nn.ModuleList(model.members).load_state_dict(load_file(folder / WEIGHTS))
        model.ctc_vote = manifest["ctc_vote"]
        model.precedents = Precedents(**manifest.get("precedents", {}))
        return model

    def save(self, folder: Path) -> dict[str, Any]:
        weights = nn.ModuleList(self.members).state_dict()
        save_file({name: weight.cpu() for name, weight in weights.items()}, folder / WEIGHTS)
        return {
            "input": asdict(self.input_script),
            "output": asdict(self.output_script),
            "vocabulary": asdict(self.vocabulary),
            "lengths": asdict(self.lengths),
            "shape": asdict(self.shape),
            "members": len(self.members),
            "ctc_vote": self.ctc_vote,
            "precedents": asdict(self.precedents),
        }

    def fits(self, input: str, output: str = "") -> bool:
        sizes = len(self.input_script.split(input)), len(self.output_script.split(output))
        return max(sizes) <= self.lengths.longest

    def encode(self, input: str, output: str) -> Pair:
        return self._pair(self.input_script.split(input), self.output_script.split(output))

    def spans(self, output: str) -> list[tuple[int, int]]:
        return [*self.output_script.spans(output), (len(output), len(output))]

    @torch.inference_mode()
    def settle(self, trained: int, train: Sequence[Example], validation: Sequence[Example]) -> None:
        super().settle(trained, train, validation)
        self.ctc_vote = self._earned_ctc_vote(_sample(validation or train, SAMPLE))
        if len(train) >= MANY:
            sample = _sample(validation, PRECEDENT_SAMPLE)
            answers = self._candidates([example.input for example in sample], n_best=1)
            self.precedents = Precedents.of(train).tuned(sample, answers)

    @torch.inference_mode()
    def predict(self, inputs: Sequence[str], n_best: int = 1) -> list[list[Answer]]:
        ranked = map(self.precedents.rerank, inputs, self._candidates(inputs, n_best), strict=True)
        return [answers[:n_best] for answers in ranked]

    @torch.inference_mode()
    def explain(self, input: str, output: str) -> Explanation:
        read = self.input_script.split(input)[: self.lengths.longest]
        written = self.output_script.split(output)[: self.lengths.longest]
        pair, first = self._pair(read, written), self.members[0]
        attention = first.follow(first.encode([pair.source]), first.targets([pair])).attention[0]
        losses = [member.read([pair])[0].losses for member in self.members if not member.backwards]
        chances = np.exp(-np.array(losses)).mean(0).clip(max=1)
        return Explanation(["", *read, ""], [*written, ""], chances.tolist(), attention.tolist())

    def _pair(self, read: list[str], written: list[str]) -> Pair:
        read, written = read[: self.lengths.longest], written[: self.lengths.longest]
        encode = partial(self.vocabulary.encode, unseen=self.vocabulary.unseen(read))
        return Pair([END, *encode(read), END], [*encode(written), END])

    def _earned_ctc_vote(self, examples: Sequence[Example]) -> float:
        """The CTC heads get a vote only on a task that they learned about as well as the rest."""
        pairs = [self.encode(example.input, example.output) for example in examples]
        losses = mean_losses(self.members, pairs, self._batcher)
        decoded, aligned = (1 - (-losses).exp()).mean(0).tolist()  # expected shares of errors
        return CTC_VOTE if aligned < 1.5 * decoded + 0.05 else 0.0

    def _candidates(self, inputs: Sequence[str], n_best: int) -> list[list[Answer]]:
        symbols = [self.input_script.split(text) for text in inputs]
        answer = partial(self._answer, n_best=n_best)
        return self._batcher.map(answer, symbols, lambda read: n_best * (len(read) + 8))

    def _answer(self, batch: list[list[str]], n_best: int) -> list[list[Answer]]:
        sources = [self._pair(read, []).source for read in batch]
        limits = [self.lengths.limit(source) for source in sources]
        sure = unanimous(self.members, sources, limits) if n_best == 1 else []
        found = {row: [beam] for row, beam in enumerate(sure) if beam}
        if rest := [row for row in range(len(batch)) if row not in found]:
            asked = [sources[row] for row in rest], [limits[row] for row in rest]
            votes = vote(self.members, *asked, n_best, self.ctc_vote, self._batcher)
            found |= dict(zip(rest, votes, strict=True))
        return [self._texts(read, found[i], limits[i]) for i, read in enumerate(batch)]

    def _texts(self, read: list[str], beams: list[Beam], limit: int) -> list[Answer]:
        unseen = self.vocabulary.unseen(read)
        answers: dict[str, Answer] = {}
        for symbols, log_prob in beams:
            text = self.output_script.join(self.vocabulary.decode(symbols, unseen))
            truncated = len(read) > self.lengths.longest or len(symbols) >= limit
            answers.setdefault(text, Answer(text, math.exp(log_prob), truncated))
        return [*answers.values()]


def _sample(examples: Sequence[Example], most: int) -> Sequence[Example]:
    return examples[:: len(examples) // most + 1]
