"""Beam search over a batch of sources, for either family of model."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

# Given, for each unfinished beam, its source's row [N], its symbols so far [N, time] and the beam
# of the previous call that it continues [N]: the log-probabilities of its next symbol [N, symbols].
Step = Callable[[Tensor, Tensor, Tensor], Tensor]


class Beam(NamedTuple):
    symbols: list[int]  # without the start and the end
    log_prob: float


def search(
    step: Step, limits: Sequence[int], *, width: int, start: int, end: int, device: torch.device
) -> list[list[Beam]]:
    """For each source, up to `width` beams, the likeliest first. A beam ends at its limit."""
    batch = len(limits)
    limit = torch.tensor(limits, device=device).repeat_interleave(width)
    first_beam = torch.arange(batch, device=device)[:, None] * width
    scores = torch.full((batch, width), -torch.inf, device=device)
    scores[:, 0] = 0
    written = torch.full((batch * width, 1), start, device=device)
    alive = first_beam[:, 0]  # finished beams cost nothing: only these go through the network
    continued = alive // width
    while len(alive):
        log_probs = step(alive // width, written[alive], continued)
        options = log_probs.new_full((batch * width, log_probs.shape[1]), -torch.inf)
        options[:, end] = 0  # a finished beam keeps its score
        options[alive] = log_probs
        scores, choice = (scores.view(-1, 1) + options).view(batch, -1).topk(width)
        parent = (first_beam + choice // options.shape[1]).flatten()
        symbol = (choice % options.shape[1]).flatten()
        written = torch.cat([written[parent], symbol[:, None]], dim=1)
        going = (symbol != end) & scores.flatten().isfinite() & (written.shape[1] <= limit)
        continued = torch.searchsorted(alive, parent[going])
        alive = going.nonzero()[:, 0]

    rows = written[:, 1:].reshape(batch, width, -1).tolist()
    return [
        [
            Beam([symbol for symbol in symbols if symbol != end], score)
            for symbols, score in zip(beams, beam_scores, strict=True)
            if score > -torch.inf
        ]
        for beams, beam_scores in zip(rows, scores.tolist(), strict=True)
    ]
