"""A BiLSTM encoder and a two-layer attention decoder that can copy.

No decoder layer feeds on its own attention, so each runs over a whole target in one fused call.
Shapes: B batch, S source length, T target length, W width, V symbols.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from trainer.engine.batches import padded
from trainer.engine.interface import Member, Pair, Reading, readings
from trainer.engine.scratch import augment
from trainer.engine.scratch.symbols import END, PAD, UNKNOWN
from trainer.engine.search import Beam, search

SMOOTHING = 0.05
CTC_WEIGHT = 0.3
POSITIONS = 32  # counted from each end; those further in share the last
TINY = 1e-12
IMPOSSIBLE = math.log(2 * TINY)

State = tuple[Tensor, ...]  # of the decoder: each [1, B, W]
Dropout = Callable[[Tensor], Tensor]


@dataclass(frozen=True)
class Shape:
    symbols: int
    writable: int
    width: int
    frames: int  # CTC outputs per source symbol; 0 where outputs do not follow their inputs
    dropout: float


class Memory(NamedTuple):
    """An encoded source."""

    source: Tensor  # [B, S]
    values: Tensor  # [B, S, W]
    mask: Tensor  # [B, 1, S], added to attention scores

    def rows(self, index: Tensor) -> "Memory":
        return Memory(*(part[index] for part in self))


class Decoded(NamedTuple):
    log_probs: Tensor  # [B, T, V], with room for the unseen symbols of the source
    written: Tensor  # [B, T, writable], the log-probabilities if nothing is copied
    attention: Tensor  # [B, T, S]
    state: State


def _keep(x: Tensor) -> Tensor:
    return x


class Network(Member):
    def __init__(self, shape: Shape, *, backwards: bool) -> None:
        """A network that works backwards reads and writes from right to left."""
        super().__init__()
        self.shape, self.backwards = shape, backwards
        width = shape.width
        self.source_embedding = nn.Embedding(shape.symbols, width)
        self.target_embedding = nn.Embedding(shape.symbols, width)
        self.positions = nn.Embedding(2 * POSITIONS, width)
        self.rightwards = nn.LSTM(width, width, batch_first=True)
        self.leftwards = nn.LSTM(width, width, batch_first=True)
        self.merge = nn.Linear(2 * width, width)
        self.lower = nn.LSTM(width, width, batch_first=True)
        self.upper = nn.LSTM(width, width, batch_first=True)
        self.lower_query = nn.Linear(width, width, bias=False)
        self.upper_query = nn.Linear(width, width, bias=False)
        self.mix = nn.Linear(2 * width, width)
        self.output = nn.Linear(width, shape.writable + 1)  # the last one is the copy gate
        self.ctc = nn.Linear(width, shape.frames * shape.writable) if shape.frames else None
        for embedding in (self.source_embedding, self.target_embedding):
            nn.init.normal_(embedding.weight, std=0.5)
        nn.init.normal_(self.positions.weight, std=0.1)

    def whitened(self) -> list[str]:
        outer = ("source_embedding", "target_embedding", "positions", "output", "ctc")
        return [n for n, p in self.named_parameters() if p.dim() == 2 and not n.startswith(outer)]

    def sources(self, rows: Sequence[list[int]]) -> Tensor:
        return padded([row[::-1] if self.backwards else row for row in rows], PAD, self.device)

    def targets(self, rows: Sequence[list[int]]) -> Tensor:
        turned = [[*row[-2::-1], END] if self.backwards else row for row in rows]
        return padded(turned, PAD, self.device)

    def encode(self, source: Tensor, drop: Dropout = _keep) -> Memory:
        real = source != PAD
        place = torch.arange(source.shape[1], device=source.device)
        from_end = (real.sum(1, keepdim=True) - 1 - place).clamp(min=0)  # [B, S]
        x = drop(
            self.source_embedding(self._known(source))
            + self.positions(place.clamp(max=POSITIONS - 1))
            + self.positions(POSITIONS + from_end.clamp(max=POSITIONS - 1))
        )
        # Mirroring each row within its own length keeps padding out, and is faster than packing.
        mirror = from_end[..., None].expand_as(x)
        leftwards = self.leftwards(x.gather(1, mirror))[0].gather(1, mirror)
        both = torch.cat([self.rightwards(x)[0], leftwards], dim=2)
        values = drop(_normalise(self.merge(drop(both))))
        return Memory(source, values, torch.where(real, 0.0, -torch.inf)[:, None])

    def decode(
        self, memory: Memory, previous: Tensor, state: State = (), drop: Dropout = _keep
    ) -> Decoded:
        x = drop(self.target_embedding(self._known(previous)))  # [B, T, W]
        lower, lower_state = self.lower(x, state[:2] or None)
        glimpse = self._attend(self.lower_query(lower), memory) @ memory.values
        upper, upper_state = self.upper(drop(lower) + glimpse, state[2:] or None)
        upper = upper + lower
        attention = self._attend(self.upper_query(upper), memory)  # [B, T, S]
        mixed = self.mix(torch.cat([drop(upper), attention @ memory.values], dim=2))
        logits = self.output(drop(torch.tanh(mixed))).float()

        written, gate = logits[..., :-1].log_softmax(2), logits[..., -1:].sigmoid()
        room = self.shape.symbols + memory.source.shape[1] - self.shape.writable
        probs = F.pad(written.exp() * (1 - gate), (0, room)).scatter_add(
            2, memory.source[:, None].expand_as(attention), attention * gate
        )
        return Decoded((probs + TINY).log(), written, attention, (*lower_state, *upper_state))

    def follow(self, memory: Memory, target: Tensor, drop: Dropout = _keep) -> Decoded:
        """Decode with the target's own symbols as the history."""
        return self.decode(memory, F.pad(target[:, :-1], (1, 0), value=END), drop=drop)

    def write(self, memory: Memory, limits: Sequence[int], width: int) -> list[list[Beam]]:
        state: State = ()

        def step(rows: Tensor, written: Tensor, continued: Tensor) -> Tensor:
            nonlocal state
            state = tuple(part[:, continued] for part in state)
            log_probs, _, _, state = self.decode(memory.rows(rows), written[:, -1:], state)
            log_probs[:, 0, [PAD, UNKNOWN]] = -torch.inf
            log_probs[log_probs < IMPOSSIBLE] = -torch.inf
            return log_probs[:, 0]

        found = search(step, limits, width=width, start=END, end=END, device=self.device)
        if self.backwards:
            return [[Beam(beam.symbols[::-1], beam.log_prob) for beam in row] for row in found]
        return found

    def ctc_losses(self, memory: Memory, target: Tensor) -> Tensor:
        """[B]: the cost of the target when it must follow the source in order; 0 if it cannot."""
        if self.ctc is None:
            return memory.mask.new_zeros(len(target))
        frames = self.ctc(memory.values).float().view(len(target), -1, self.shape.writable)
        return F.ctc_loss(
            frames.log_softmax(2).transpose(0, 1),
            target.masked_fill(target >= self.shape.writable, UNKNOWN),
            (memory.source != PAD).sum(1) * self.shape.frames,
            (target != PAD).sum(1) - 1,
            blank=PAD,
            reduction="none",
            zero_infinity=True,
        )

    def loss(self, pairs: Sequence[Pair], rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        def drop(x: Tensor) -> Tensor:
            # Raw bytes are far cheaper than torch's dropout, and need no state shared by threads.
            noise = rng.bit_generator.random_raw(x.numel() // 8).view(np.uint8).reshape(x.shape)
            kept = torch.from_numpy(
                (noise >= 256 * self.shape.dropout) * np.float32(1 / (1 - self.shape.dropout))
            )
            return x * kept.to(x.device, non_blocking=True)

        pairs = [augment.vary(pair, self.shape.symbols, rng) for pair in pairs]
        target = self.targets([pair.target for pair in pairs])
        memory = self.encode(self.sources([pair.source for pair in pairs]), drop)
        decoded = self.follow(memory, target, drop)
        real = target != PAD
        cross_entropy = -(decoded.log_probs.gather(2, target[..., None])[..., 0] * real).sum()
        spread = -(decoded.written.mean(2) * real).sum()
        aligned = self.ctc_losses(memory, target).sum()
        return cross_entropy + SMOOTHING * spread + CTC_WEIGHT * aligned, cross_entropy

    def read(self, pairs: Sequence[Pair]) -> list[Reading]:
        target = self.targets([pair.target for pair in pairs])
        decoded = self.follow(self.encode(self.sources([pair.source for pair in pairs])), target)
        read = readings(decoded.log_probs, target, [len(pair.target) for pair in pairs])
        if self.backwards:
            return [Reading(*(np.append(part[-2::-1], part[-1]) for part in r)) for r in read]
        return read

    def _known(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids >= self.shape.symbols, UNKNOWN)

    def _attend(self, query: Tensor, memory: Memory) -> Tensor:
        scores = query @ memory.values.transpose(1, 2) / math.sqrt(self.shape.width)
        return (scores.float() + memory.mask).softmax(2)


def _normalise(x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[-1:])
