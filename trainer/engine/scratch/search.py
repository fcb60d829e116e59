"""Beam search over a batch of sources."""

from collections.abc import Sequence

import torch

from trainer.engine.scratch.network import Memory, Network, State
from trainer.engine.scratch.symbols import END, PAD, UNKNOWN


def search(
    network: Network, memory: Memory, limits: Sequence[int], width: int
) -> list[list[list[int]]]:
    """For each source, up to `width` targets, in reading order and with their END."""
    batch, device = len(limits), network.device
    limit = torch.tensor(limits, device=device).repeat_interleave(width)
    first_beam = torch.arange(batch, device=device)[:, None] * width
    scores = torch.full((batch, width), -torch.inf, device=device)
    scores[:, 0] = 0
    written = torch.full((batch * width, 1), END, device=device)
    alive = first_beam[:, 0]  # only these beams go through the network
    state: State = ()
    while len(alive):
        decoded = network.decode(memory.rows(alive // width), written[alive, -1:], state)
        log_probs = decoded.log_probs[:, 0]
        log_probs[:, [PAD, UNKNOWN]] = -torch.inf
        log_probs[limit[alive] < written.shape[1], END + 1 :] = -torch.inf
        options = log_probs.new_full((batch * width, log_probs.shape[1]), -torch.inf)
        options[:, PAD] = 0  # a finished beam keeps its score
        options[alive] = log_probs
        scores, choice = (scores.view(-1, 1) + options).view(batch, -1).topk(width)
        parent = (first_beam + choice // options.shape[1]).flatten()
        symbol = (choice % options.shape[1]).flatten()
        written = torch.cat([written[parent], symbol[:, None]], dim=1)
        going = (symbol > END) & scores.flatten().isfinite()
        row_in_state = torch.searchsorted(alive, parent[going])
        state = tuple(part[:, row_in_state] for part in decoded.state)
        alive = going.nonzero()[:, 0]

    order = -1 if network.backwards else 1
    beams = written.view(batch, width, -1).tolist()
    return [
        [
            [*[s for s in beam if s > END][::order], END]
            for beam, ok in zip(rows, oks, strict=True)
            if ok
        ]
        for rows, oks in zip(beams, scores.isfinite().tolist(), strict=True)
    ]
