import numpy as np
import pytest
import torch

from trainer.engine.batches import Batcher, shuffled_batches
from trainer.engine.errors import EngineError


def with_room_for(most):
    def work(batch):
        if len(batch) > most:
            torch.empty(2**60, dtype=torch.uint8)  # the allocator's own error
        return [word.upper() for word in batch]

    return work


def test_an_epoch_has_each_example_once_in_batches_of_like_length():
    sizes = np.random.default_rng(0).integers(1, 100, 1000).tolist()
    batches = shuffled_batches(sizes, 32, np.random.default_rng(1))
    assert sorted(i for batch in batches for i in batch) == list(range(1000))
    assert sum(len(batch) * max(sizes[i] for i in batch) for batch in batches) < 1.2 * sum(sizes)


def test_batches_shrink_until_they_fit_and_outcomes_keep_their_order():
    words = ["a", "bbb", "cc", "d", "", "ee"]
    assert Batcher(1000).map(with_room_for(2), words, len) == [word.upper() for word in words]


def test_no_room_for_one_example_is_a_clear_failure():
    with pytest.raises(EngineError, match="not enough memory"):
        Batcher(1000).map(with_room_for(0), ["a", "b"], len)


def test_other_errors_are_not_mistaken_for_memory():
    with pytest.raises(RuntimeError, match="size"):
        Batcher(10).map(lambda batch: torch.ones(2) @ torch.ones(3), ["a", "b"], len)
