"""Batches of like length, and smaller ones when memory runs out."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from trainer.engine.errors import EngineError

BATCHES_PER_POOL = 8


def padded(rows: Sequence[Sequence[int]], fill: int, device: torch.device) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), fill, dtype=np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(table).to(device, non_blocking=True)


def shuffled_batches(sizes: Sequence[int], count: int, rng: np.random.Generator) -> list[list[int]]:
    """One epoch as `count` batches of indices. Sorting within pools keeps padding low."""
    dealt = np.array_split(rng.permutation(len(sizes)), count)
    batches: list[list[int]] = []
    for start in range(0, count, BATCHES_PER_POOL):
        hands = dealt[start : start + BATCHES_PER_POOL]
        pool = sorted(np.concatenate(hands).tolist(), key=sizes.__getitem__)
        batches += [batch.tolist() for batch in np.array_split(pool, len(hands))]
    return [batches[i] for i in rng.permutation(count)]


class Batcher:
    """Cuts work into batches of at most `capacity` symbols with padding, less once that fails."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity

    def map[Item, Outcome](
        self,
        work: Callable[[list[Item]], Sequence[Outcome]],
        items: Sequence[Item],
        size: Callable[[Item], int],
        restart: Callable[[], None] | None = None,
    ) -> list[Outcome]:
        """The outcome for each item, in order.

        After running out of memory it goes on from the batch that failed, or, for work that
        accumulates, calls `restart` and begins again.
        """
        sizes = [size(item) for item in items]
        longest_first = sorted(range(len(items)), key=lambda i: -sizes[i])
        outcomes: dict[int, Outcome] = {}
        while len(outcomes) < len(items):
            longest = max(1, sizes[longest_first[len(outcomes)]])
            batch = longest_first[len(outcomes) :][: max(1, self.capacity // longest)]
            try:
                outcomes.update(zip(batch, work([items[i] for i in batch]), strict=True))
            except (RuntimeError, MemoryError) as error:
                if not _is_out_of_memory(error):
                    raise
                if len(batch) == 1:
                    raise EngineError(
                        "There is not enough memory for even one example at a time. "
                        "Choose a smaller model, or shorten the longest examples."
                    ) from None
                self.capacity = len(batch) // 2 * longest
                if restart:
                    restart()
                    outcomes.clear()
        return [outcomes[i] for i in range(len(items))]


def _is_out_of_memory(error: Exception) -> bool:
    # The CPU allocator, cuBLAS and cuDNN have no exception class for it.
    signs = ("can't allocate memory", "out of memory", "ALLOC_FAILED", "ALLOCATION_FAILED")
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(
        sign in str(error) for sign in signs
    )
