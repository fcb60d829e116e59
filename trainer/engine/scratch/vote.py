"""Several networks answer as one: the first two propose, and all of them vote."""

from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor

from trainer.engine.batches import Batcher
from trainer.engine.interface import Pair
from trainer.engine.scratch.network import Network
from trainer.engine.scratch.symbols import END
from trainer.engine.search import Beam

PROPOSERS = 2  # one in each direction
BEAM = 3
SURE = -0.05  # a log-probability
LONG_SHOT = 7.0  # nats behind a proposer's best
LARGEST_CTC_VETO = 12.0  # nats


def unanimous(
    members: Sequence[Network], sources: list[list[int]], limits: list[int]
) -> list[Beam | None]:
    """The greedy answer where the proposers are sure of the same one: no vote is needed there."""
    greedy = [member.write(member.encode(sources), limits, 1) for member in members[:PROPOSERS]]
    return [
        Beam(first.symbols, fmean(beam.log_prob for [beam] in found))
        if all(beam.symbols == first.symbols and beam.log_prob > SURE for [beam] in found)
        else None
        for [first], *found in zip(greedy[0], *greedy, strict=True)
    ]


def vote(
    members: Sequence[Network],
    sources: list[list[int]],
    limits: list[int],
    n_best: int,
    ctc_weight: float,
    batcher: Batcher,
) -> list[list[Beam]]:
    """For each source, the candidates from best to worst."""
    width = max(BEAM, n_best)
    proposals = [m.write(m.encode(sources), limits, width) for m in members[:PROPOSERS]]
    candidates = [_shortlist(each, n_best) for each in zip(*proposals, strict=True)]
    pairs = [
        Pair(source, [*symbols, END])
        for source, each in zip(sources, candidates, strict=True)
        for symbols in each
    ]
    losses = torch.split(mean_losses(members, pairs, batcher), [len(each) for each in candidates])
    return [_ranked(*each, ctc_weight) for each in zip(candidates, losses, strict=True)]


def mean_losses(members: Sequence[Network], pairs: Sequence[Pair], batcher: Batcher) -> Tensor:
    """[pairs, 2]: by the decoders and by the CTC heads."""

    def judge(batch: list[Pair]) -> list[list[float]]:
        rows = {source: row for row, source in enumerate({tuple(p.source): 0 for p in batch})}
        owners = torch.tensor([rows[tuple(pair.source)] for pair in batch])
        total = torch.zeros(len(batch), 2)
        for member in members:
            memory = member.encode([list(source) for source in rows]).rows(owners)
            target = member.targets(batch)
            both = [member.losses(memory, target), member.ctc_losses(memory, target)]
            total += torch.stack(both, dim=1).cpu()
        return (total / len(members)).tolist()

    return torch.tensor(batcher.map(judge, pairs, members[0].cost))


def _shortlist(proposals: Sequence[list[Beam]], n_best: int) -> list[tuple[int, ...]]:
    return sorted(
        {
            tuple(beam.symbols)
            for beams in proposals
            for rank, beam in enumerate(beams)
            if rank < n_best or beam.log_prob > beams[0].log_prob - LONG_SHOT
        }
    )


def _ranked(candidates: list[tuple[int, ...]], losses: Tensor, ctc_weight: float) -> list[Beam]:
    decoded, aligned = losses.unbind(1)
    objection = (aligned - aligned.min()).nan_to_num(0.0).clamp(max=LARGEST_CTC_VETO)
    # The vote only shares out the probability that the decoders gave to these candidates.
    shares = (-decoded - ctc_weight * objection).div(1 + ctc_weight).log_softmax(0)
    log_probs = shares + (-decoded).logsumexp(0).clamp(max=0)
    beams = map(Beam, map(list, candidates), log_probs.tolist(), strict=True)
    return sorted(beams, key=lambda beam: -beam.log_prob)
