"""Where in the source each target symbol comes from, summed over every possibility.

A cursor stands on one source symbol. Before each target symbol it stays, moves up to three places
on, or leaps anywhere. That is a hidden Markov model, so the forward algorithm gives the exact sum.
A task that follows its input in order is learned from far fewer examples than with soft attention,
and the leap keeps every other task possible.

Shapes: B batch, S source length, T target length.
"""

import torch
from torch import Tensor

MOVES = 5  # by 0, 1, 2 or 3 places, or the leap
FIRST_PREFERENCES = (0.0, 1.5, 0.0, -1.0, -1.0)  # their logits before training


def track(start: Tensor, moves: Tensor, leaps: Tensor, fits: Tensor, lengths: Tensor) -> Tensor:
    """[B, T, S]: where the cursor is for each symbol, given only the symbols before it.

    start [B, S] weighs where it was, moves [B, T, MOVES, S] is the chance of each move from each
    place, leaps [B, T, S] that of landing on each, and fits [B, T, S] that of the symbol from each.
    """
    batch, size = start.shape
    destinations, nowhere = _destinations(lengths, size), start.new_zeros(batch, size + 1)
    weights, positions = start, []
    for move, leap, fit in zip(moves.unbind(1), leaps.unbind(1), fits.unbind(1), strict=True):
        flows = (weights[:, None] * move).flatten(1)
        walked, leaping = torch.split(nowhere.scatter_add(1, destinations, flows), [size, 1], dim=1)
        arrived = torch.addcmul(walked, leaping, leap)
        positions.append(arrived / arrived.sum(1, keepdim=True))
        weights = positions[-1] * fit
    return torch.stack(positions, dim=1)


def _destinations(lengths: Tensor, size: int) -> Tensor:
    """[B, MOVES * S]: where each move from each place ends. Leaps gather in the extra place S."""
    places = torch.arange(size, device=lengths.device)
    ends = places + torch.arange(MOVES, device=lengths.device)[:, None]
    ends = torch.minimum(ends, lengths[:, None, None] - 1)
    ends[:, -1] = size
    return ends.flatten(1)
