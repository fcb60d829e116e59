import math

import pytest
import torch

from trainer.engine.search import search

END, A, B = 0, 1, 2
# After the start, A is likelier than B; but B is surely the end, and A seldom.
NEXT = torch.tensor([[0.0, 0.6, 0.4], [0.4, 0.25, 0.35], [1.0, 0.0, 0.0]]).log()


def find(table, limits, width):
    def step(rows, written, continued):
        return table[written[:, -1]]

    return search(step, limits, width=width, start=END, end=END, device=torch.device("cpu"))


def test_a_wider_search_finds_what_greed_misses():
    assert [beam.symbols for beam in find(NEXT, [9], 1)[0]] == [[A]]
    [beams] = find(NEXT, [9], 3)
    assert [beam.symbols for beam in beams] == [[B], [A], [A, B]]
    assert [math.exp(beam.log_prob) for beam in beams] == pytest.approx([0.4, 0.24, 0.21])


def test_a_beam_that_never_ends_stops_at_its_own_limit():
    endless = torch.tensor([[0.0, 1.0], [0.0, 1.0]]).log()
    assert [[len(b.symbols) for b in beams] for beams in find(endless, [2, 5], 2)] == [[2], [5]]
