"""Several networks that answer as one: two of them propose, and all of them vote."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from trainer.engine.batches import Batcher
from trainer.engine.interface import Answer, Explanation, Lengths, Model, Pair
from trainer.engine.scratch.network import Memory, Network, Shape
from trainer.engine.scratch.symbols import END, PAD, Script, Vocabulary

WEIGHTS = "model.safetensors"
BEAM = 3
CTC_VOTE = 0.3
CAPACITY = 2000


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
        self._batcher = Batcher(CAPACITY)

    @classmethod
    def load(cls, folder: Path, manifest: dict[str, Any]) -> "Ensemble":
        model = cls(
            (Script(**manifest["input"]), Script(**manifest["output"])),
            Vocabulary(**manifest["vocabulary"]),
            Lengths(**manifest["lengths"]),
            Shape(**manifest["shape"]),
            manifest["members"],
        )
        nn.ModuleList(model.members).load_state_dict(load_file(folder / WEIGHTS))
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
        }

    def fits(self, input: str, output: str = "") -> bool:
        sizes = len(self.input_script.split(input)), len(self.output_script.split(output))
        return max(sizes) <= self.lengths.longest

    def encode(self, input: str, output: str) -> Pair:
        return self._pair(self.input_script.split(input), self.output_script.split(output))

    def spans(self, output: str) -> list[tuple[int, int]]:
        return [*self.output_script.spans(output), (len(output), len(output))]

    @torch.inference_mode()
    def predict(self, inputs: Sequence[str], n_best: int = 1) -> list[list[Answer]]:
        symbols = [self.input_script.split(text) for text in inputs]
        return self._batcher.map(
            partial(self._answer, n_best=n_best), symbols, lambda read: len(read) + 2
        )

    @torch.inference_mode()
    def explain(self, input: str, output: str) -> Explanation:
        read = self.input_script.split(input)[: self.lengths.longest]
        written = self.output_script.split(output)[: self.lengths.longest]
        pair, network = self._pair(read, written), self.members[0]
        memory = network.encode(network.sources([pair.source]))
        attention = network.follow(memory, network.targets([pair.target])).attention[0]
        losses = [member.read([pair])[0].losses for member in self.members if not member.backwards]
        probabilities = np.exp(-np.array(losses)).mean(0).clip(max=1)
        return Explanation(
            ["", *read, ""], [*written, ""], probabilities.tolist(), attention.tolist()
        )

    def _pair(self, read: list[str], written: list[str]) -> Pair:
        read, written = read[: self.lengths.longest], written[: self.lengths.longest]
        encode = partial(self.vocabulary.encode, unseen=self.vocabulary.unseen(read))
        return Pair([END, *encode(read), END], [*encode(written), END])

    def _answer(self, batch: list[list[str]], n_best: int) -> list[list[Answer]]:
        sources = [self._pair(read, []).source for read in batch]
        limits = [self.lengths.limit(source) for source in sources]
        memories = [member.encode(member.sources(sources)) for member in self.members]
        proposals = [
            member.write(memory, limits, max(BEAM, n_best))
            for member, memory in zip(self.members[:2], memories, strict=False)
        ]
        candidates = [
            sorted({(*beam.symbols, END) for beams in each for beam in beams})
            for each in zip(*proposals, strict=True)
        ]
        owners = torch.tensor([row for row, each in enumerate(candidates) for _ in each])
        targets = [list(target) for each in candidates for target in each]
        costs = torch.stack(
            [
                self._costs(member, memory.rows(owners), targets)
                for member, memory in zip(self.members, memories, strict=True)
            ]
        ).mean(0)  # [2, candidates]

        answers = []
        split = costs.cpu().split([len(each) for each in candidates], dim=1)
        for read, limit, each, (cost, ctc_cost) in zip(
            batch, limits, candidates, split, strict=True
        ):
            # The vote only shares out the probability that the decoders gave these candidates.
            shares = (-cost - CTC_VOTE * ctc_cost).softmax(0) * (-cost).exp().sum().clamp(max=1)
            unseen = self.vocabulary.unseen(read)
            ranked: dict[str, Answer] = {}
            for i in (cost + CTC_VOTE * ctc_cost).argsort(stable=True).tolist():
                text = self.output_script.join(self.vocabulary.decode(each[i][:-1], unseen))
                truncated = len(read) > self.lengths.longest or len(each[i]) > limit
                ranked.setdefault(
                    text, Answer(text, 0.0 if truncated else float(shares[i]), truncated)
                )
            answers.append([*ranked.values()][:n_best])
        return answers

    @staticmethod
    def _costs(member: Network, memory: Memory, targets: list[list[int]]) -> Tensor:
        target = member.targets(targets)
        log_probs = member.follow(memory, target).log_probs.gather(2, target[..., None])[..., 0]
        ctc = member.ctc_losses(memory, target)
        return torch.stack([-(log_probs * (target != PAD)).sum(1), ctc])
