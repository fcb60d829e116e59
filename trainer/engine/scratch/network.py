"""One member of an ensemble: an encoder, a decoder, and a CTC head as a second opinion.

Shapes: B batch, T target length.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from trainer.engine.batches import padded
from trainer.engine.interface import Member, Pair, Reading, readings
from trainer.engine.scratch.decoders import TINY, CursorDecoder, Forecast, SoftDecoder, State
from trainer.engine.scratch.encoder import Dropout, Encoder, Memory, SymbolEmbedding
from trainer.engine.scratch.symbols import END, PAD, UNKNOWN
from trainer.engine.search import Beam, search

CTC_WEIGHT = 0.3
DISGUISED_SHARE = 0.05
IMPOSSIBLE = math.log(2 * TINY)


@dataclass(frozen=True)
class Shape:
    symbols: int
    writable: int
    width: int
    dropout: float
    cursor: bool  # which decoder
    frames: int  # CTC outputs per source symbol; 0 for no CTC head

    def cost(self, source: int, target: int) -> int:
        """The time and memory that a pair of these lengths takes, in symbols of the LSTMs."""
        per_cell = (CursorDecoder.JOINT_WIDTH + 2 * self.writable) / 4000 if self.cursor else 0.002
        return math.ceil(source + target * (1 + self.writable / 2000) + source * target * per_cell)


def _keep(x: Tensor) -> Tensor:
    return x


class Network(Member):
    def __init__(self, shape: Shape, *, backwards: bool) -> None:
        """A network that works backwards reads and writes from right to left."""
        super().__init__()
        self.shape, self.backwards = shape, backwards
        self.encoder = Encoder(shape.symbols, shape.width)
        self.embedding = SymbolEmbedding(shape.symbols, shape.width)
        self.decoder = (CursorDecoder if shape.cursor else SoftDecoder)(shape.width, shape.writable)
        if shape.frames:
            self.ctc_head = nn.Linear(shape.width, shape.frames * shape.writable)

    def cost(self, pair: Pair) -> int:
        return self.shape.cost(len(pair.source), len(pair.target))

    def whitened(self) -> list[str]:
        return [
            f"{name}.{part}"
            for name, module in self.named_modules()
            if isinstance(module, nn.LSTM | nn.Linear) and not name.endswith("_head")
            for part, weight in module.named_parameters()
            if weight.dim() == 2
        ]

    def loss(self, pairs: Sequence[Pair], rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        pairs = [self._disguise(p, rng) if rng.random() < DISGUISED_SHARE else p for p in pairs]
        drop = partial(self._drop, rng=rng)
        memory, target = self.encode([p.source for p in pairs], drop), self.targets(pairs)
        cross_entropy = self.losses(memory, target, drop).sum()
        second_opinion = self.ctc_losses(memory, target, forgiving=True).sum()
        return cross_entropy + CTC_WEIGHT * second_opinion, cross_entropy

    def read(self, pairs: Sequence[Pair]) -> list[Reading]:
        memory, target = self.encode([pair.source for pair in pairs]), self.targets(pairs)
        log_probs = self.follow(memory, target).log_probs(memory.source, self.shape.symbols)
        read = readings(log_probs, target, [len(pair.target) for pair in pairs])
        if self.backwards:
            return [Reading(*(np.append(part[-2::-1], part[-1]) for part in r)) for r in read]
        return read

    def encode(self, sources: Sequence[list[int]], drop: Dropout = _keep) -> Memory:
        turned = [source[::-1] if self.backwards else source for source in sources]
        memory: Memory = self.encoder(padded(turned, PAD, self.device), drop)
        return memory

    def targets(self, pairs: Sequence[Pair]) -> Tensor:
        turned = [[*p.target[-2::-1], END] if self.backwards else p.target for p in pairs]
        return padded(turned, PAD, self.device)

    def follow(self, memory: Memory, target: Tensor, drop: Dropout = _keep) -> Forecast:
        """Decode with the target's own symbols as the history."""
        return self._decode(memory, F.pad(target[:, :-1], (1, 0), value=END), target, (), drop)

    def losses(self, memory: Memory, target: Tensor, drop: Dropout = _keep) -> Tensor:
        """[B]: the cross-entropy of each whole target."""
        return -(self.follow(memory, target, drop).expected.log() * (target != PAD)).sum(1)

    def ctc_losses(self, memory: Memory, target: Tensor, *, forgiving: bool = False) -> Tensor:
        """[B]: the same with no history, in strict order. Infinite, or 0, where that cannot be."""
        if not self.shape.frames:
            return memory.mask.new_zeros(len(target))
        frames = self.ctc_head(memory.values).float().view(len(target), -1, self.shape.writable)
        return F.ctc_loss(
            frames.log_softmax(2).transpose(0, 1),
            target.masked_fill(target >= self.shape.writable, UNKNOWN),
            memory.lengths * self.shape.frames,
            (target != PAD).sum(1) - 1,
            blank=PAD,
            reduction="none",
            zero_infinity=forgiving,
        )

    def write(self, memory: Memory, limits: Sequence[int], width: int) -> list[list[Beam]]:
        state: State = ()

        def step(rows: Tensor, written: Tensor, continued: Tensor) -> Tensor:
            nonlocal state
            own, last = memory.rows(rows), written[:, -1:]
            forecast = self._decode(own, last, last, tuple(s[:, continued] for s in state), _keep)
            state = forecast.state
            log_probs = forecast.log_probs(own.source, self.shape.symbols)[:, 0]
            log_probs[:, [PAD, UNKNOWN]] = -torch.inf
            others = log_probs[:, END + 1 :]
            others.masked_fill_(others < IMPOSSIBLE, -torch.inf)
            return log_probs

        found = search(step, limits, width=width, start=END, end=END, device=self.device)
        if self.backwards:
            return [[Beam(beam.symbols[::-1], beam.log_prob) for beam in row] for row in found]
        return found

    def _decode(
        self, memory: Memory, previous: Tensor, expect: Tensor, state: State, drop: Dropout
    ) -> Forecast:
        x = drop(self.embedding(previous))
        forecast: Forecast = self.decoder(memory, x, previous, expect, state, drop)
        return forecast

    def _drop(self, x: Tensor, rng: np.random.Generator) -> Tensor:
        """Dropout from raw bytes: far cheaper than torch's, and threads share no generator."""
        noise = rng.bit_generator.random_raw(x.numel() // 8).view(np.uint8).reshape(x.shape)
        kept = (noise >= round(256 * self.shape.dropout)) * np.float32(1 / (1 - self.shape.dropout))
        return x * torch.from_numpy(kept).to(x.device, non_blocking=True)

    def _disguise(self, pair: Pair, rng: np.random.Generator) -> Pair:
        """Turn a symbol that seems to be copied into an unseen one, to practise copying those."""
        source, target = pair
        copied = [s for s in sorted(set(source) - {END}) if source.count(s) == target.count(s)]
        if not copied:
            return pair
        chosen = copied[rng.integers(len(copied))]
        return Pair(*([self.shape.symbols if s == chosen else s for s in side] for side in pair))
