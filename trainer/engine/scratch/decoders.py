"""Two ways from an encoded source and the symbols so far to the next symbol. Both can copy.

No LSTM here feeds on its own attention, so each runs over a whole target in one fused call.
Shapes: B batch, S source length, T target length, W width, V writable symbols.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from trainer.engine.scratch import cursor
from trainer.engine.scratch.encoder import Dropout, Memory

TINY = 1e-10  # keeps logarithms finite

State = tuple[Tensor, ...]  # each [1, B, ...]; empty before the first symbol


class Forecast(NamedTuple):
    """For each step, a mixture of K ways to write a symbol and S ways to copy one."""

    written: Tensor  # [B, T, K, V], log-probabilities
    writing: Tensor  # [B, T, K]
    copying: Tensor  # [B, T, S]
    attention: Tensor  # [B, T, S]
    expected: Tensor  # [B, T], the probability of the symbol that the caller named
    state: State

    def log_probs(self, source: Tensor, symbols: int) -> Tensor:
        """[B, T, symbols + S], which leaves room for the unseen symbols of the source."""
        probs = (self.writing[:, :, None] @ self.written.exp())[:, :, 0].float()
        probs = F.pad(probs, (0, symbols + source.shape[1] - probs.shape[2]))
        probs.scatter_add_(2, source[:, None].expand_as(self.copying), self.copying)
        return (probs + TINY).log()


class SoftDecoder(nn.Module):
    """Two LSTMs, each with soft attention. Cheap, and at home with any order of symbols."""

    def __init__(self, width: int, writable: int) -> None:
        super().__init__()
        self.lower = nn.LSTM(width, width, batch_first=True)
        self.upper = nn.LSTM(width, width, batch_first=True)
        self.lower_query = nn.Linear(width, width, bias=False)
        self.upper_query = nn.Linear(width, width, bias=False)
        self.mix = nn.Linear(2 * width, width)
        self.write_head = nn.Linear(width, writable)
        self.copy_head = nn.Linear(width, 1)

    def forward(
        self,
        memory: Memory,
        x: Tensor,
        previous: Tensor,
        expect: Tensor,
        state: State,
        drop: Dropout,
    ) -> Forecast:
        lower, lower_state = self.lower(x, state[:2] or None)
        glimpse = memory.attend(self.lower_query(lower)) @ memory.values
        upper, upper_state = self.upper(drop(lower) + glimpse, state[2:] or None)
        upper = upper + lower
        attention = memory.attend(self.upper_query(upper))
        hidden = drop(self.mix(torch.cat([drop(upper), attention @ memory.values], 2)).tanh())
        written = self.write_head(hidden).float().log_softmax(2)[:, :, None]
        gate = self.copy_head(hidden).float().sigmoid()
        expected = (attention * _fits(memory, written, gate, expect)).sum(2)
        state = (*lower_state, *upper_state)
        return Forecast(written, 1 - gate, attention * gate, attention, expected, state)


class CursorDecoder(nn.Module):
    """Writes each symbol from one place in the source: see `cursor`. Costs S times T."""

    JOINT_WIDTH = 64

    def __init__(self, width: int, writable: int) -> None:
        super().__init__()
        self.history = nn.LSTM(width, width, batch_first=True)
        self.glimpse_query = nn.Linear(width, width, bias=False)
        self.leap_query = nn.Linear(width, width, bias=False)
        self.from_target = nn.Linear(2 * width, self.JOINT_WIDTH)
        self.from_source = nn.Linear(width, self.JOINT_WIDTH, bias=False)
        self.write_head = nn.Linear(self.JOINT_WIDTH, writable)
        self.control_head = nn.Linear(self.JOINT_WIDTH, 1 + cursor.MOVES)  # copy, then the moves
        self.control_head.bias.data = torch.tensor([0.0, *cursor.FIRST_PREFERENCES])

    def forward(
        self,
        memory: Memory,
        x: Tensor,
        previous: Tensor,
        expect: Tensor,
        state: State,
        drop: Dropout,
    ) -> Forecast:
        history, history_state = self.history(x, state[:2] or None)
        glimpse = memory.attend(self.glimpse_query(history)) @ memory.values
        step = self.from_target(torch.cat([drop(history), glimpse], dim=2))
        joint = (step[:, :, None] + self.from_source(memory.values)[:, None]).relu_()
        written = self.write_head(joint).float().log_softmax(3)  # [B, T, S, V]
        controls = self.control_head(joint).float().transpose(2, 3)  # [B, T, 1 + MOVES, S]
        gate, moves = controls[:, :, 0].sigmoid(), controls[:, :, 1:].softmax(2)

        if state:  # the symbol chosen since then says more about where the cursor was
            was_at, was_written, was_gate = (part.transpose(0, 1) for part in state[2:])
            start = (was_at * _fits(memory, was_written, was_gate, previous[:, :1]))[:, 0]
        else:
            start = F.one_hot(torch.zeros_like(previous[:, 0]), gate.shape[2]).float()
        fits = _fits(memory, written, gate, expect)
        leaps = memory.attend(self.leap_query(history))
        at = cursor.track(start, moves, leaps, fits, memory.lengths)
        state = (*history_state, *(part[:, -1][None] for part in (at, written, gate)))
        return Forecast(written, at * (1 - gate), at * gate, at, (at * fits).sum(2), state)


def _fits(memory: Memory, written: Tensor, gate: Tensor, symbols: Tensor) -> Tensor:
    """[B, T, S]: the probability of symbols [B, T] from each place, by writing or by copying."""
    writable = written.shape[3]
    index = symbols.clamp(max=writable - 1)[:, :, None, None].expand(*written.shape[:3], 1)
    by_writing = written.gather(3, index)[..., 0].exp() * (symbols < writable)[..., None]
    by_copying = memory.source[:, None] == symbols[..., None]
    return (1 - gate) * by_writing + gate * by_copying + TINY
