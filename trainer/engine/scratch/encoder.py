"""A BiLSTM over the source. Shapes: B batch, S source length, W width."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from trainer.engine.scratch.symbols import PAD, UNKNOWN

POSITIONS = 32  # counted from each end; those further in share the last

Dropout = Callable[[Tensor], Tensor]


class Memory(NamedTuple):
    """An encoded source."""

    source: Tensor  # [B, S]
    values: Tensor  # [B, S, W]
    mask: Tensor  # [B, 1, S], added to attention scores

    @property
    def lengths(self) -> Tensor:
        return (self.source != PAD).sum(1)

    def rows(self, index: Tensor) -> Memory:
        return Memory(*(part[index] for part in self))

    def attend(self, query: Tensor) -> Tensor:
        """From queries [B, T, W] to weights [B, T, S]."""
        scores = query @ self.values.transpose(1, 2) / math.sqrt(query.shape[2])
        return (scores.float() + self.mask).softmax(2)


class SymbolEmbedding(nn.Embedding):
    """Reads an id past its end, which is a symbol never seen in training, as UNKNOWN."""

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=0.5)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.masked_fill(input >= self.num_embeddings, UNKNOWN))


class Encoder(nn.Module):
    def __init__(self, symbols: int, width: int) -> None:
        super().__init__()
        self.embedding = SymbolEmbedding(symbols, width)
        self.positions = nn.Embedding(2 * POSITIONS, width)
        self.rightwards = nn.LSTM(width, width, batch_first=True)
        self.leftwards = nn.LSTM(width, width, batch_first=True)
        self.merge = nn.Linear(2 * width, width)
        nn.init.normal_(self.positions.weight, std=0.1)

    def forward(self, source: Tensor, drop: Dropout) -> Memory:
        real = source != PAD
        from_start = torch.arange(source.shape[1], device=source.device)
        from_end = (real.sum(1, keepdim=True) - 1 - from_start).clamp(min=0)  # [B, S]
        x = drop(
            self.embedding(source)
            + self.positions(from_start.clamp(max=POSITIONS - 1))
            + self.positions(POSITIONS + from_end.clamp(max=POSITIONS - 1))
        )
        # Mirroring each row within its own length keeps padding out, and is faster than packing.
        mirror = from_end[..., None].expand_as(x)
        leftwards = self.leftwards(x.gather(1, mirror))[0].gather(1, mirror)
        merged = self.merge(drop(torch.cat([self.rightwards(x)[0], leftwards], dim=2)))
        values = drop(F.layer_norm(merged, merged.shape[-1:]))
        return Memory(source, values, torch.where(real, 0.0, -torch.inf)[:, None])
