"""A `transformers` network as a member that the training loop can drive."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from transformers.modeling_outputs import BaseModelOutput

from trainer.engine.batches import padded
from trainer.engine.devices import mixed_precision
from trainer.engine.interface import Member, Pair, Reading, readings
from trainer.engine.search import Beam, search

IGNORED = -100
PHRASE = 4  # symbols


class Network(Member):
    mixed_on_cpu = True

    def __init__(self, inner: Any, end: int, *, dropout: bool = False) -> None:
        super().__init__()
        self.inner, self.end, self.dropout = inner, end, dropout
        self.start = inner.generation_config.decoder_start_token_id

    def loss(self, pairs: Sequence[Pair], rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        torch.manual_seed(int(rng.integers(2**63)))
        self.inner.train(self.dropout)
        logits = self.follow(pairs).logits.float()
        labels = padded([pair.target for pair in pairs], IGNORED, self.device)
        loss = F.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")
        return loss, loss

    def read(self, pairs: Sequence[Pair]) -> list[Reading]:
        target = padded([pair.target for pair in pairs], self.end, self.device)
        log_probs = self.follow(pairs).logits.log_softmax(2)
        return readings(log_probs, target, [len(pair.target) for pair in pairs])

    def follow(self, pairs: Sequence[Pair], **options: bool) -> Any:
        """Decode with each target's own symbols as the history."""
        history = padded([[self.start, *p.target[:-1]] for p in pairs], self.end, self.device)
        sources = self._sources([pair.source for pair in pairs])
        return self.inner(**sources, decoder_input_ids=history, use_cache=False, **options)

    def write(
        self,
        sources: list[list[int]],
        limits: list[int],
        width: int,
        *,
        may_repeat: bool,
        reward: float,
    ) -> list[list[Beam]]:
        """Beams compete with a `reward` for each symbol, or the shortest would tend to win."""
        given = self._sources(sources)
        with mixed_precision(self.device):
            memory = self.inner.get_encoder()(**given).last_hidden_state
        mask = given["attention_mask"]
        cache: Any = None
        owners = torch.arange(len(sources), device=self.device)
        phrases = [_phrases(source) for source in sources]

        def step(rows: Tensor, written: Tensor, continued: Tensor) -> Tensor:
            nonlocal memory, mask, cache, owners
            if cache is not None:
                cache.self_attention_cache.reorder_cache(continued)
            if not rows.equal(owners):  # by far the larger part, and alike for a source's beams
                cache.cross_attention_cache.reorder_cache(continued)
                memory, mask, owners = memory[continued], mask[continued], rows
            output = self.inner(
                encoder_outputs=BaseModelOutput(memory),
                attention_mask=mask,
                decoder_input_ids=written[:, -1:],
                cache=cache,
                use_cache=True,
            )
            cache = output.cache
            log_probs: Tensor = output.logits[:, -1].float().log_softmax(1) + reward
            log_probs[:, self.end] -= reward
            if not may_repeat:
                for beam, (row, symbols) in enumerate(
                    zip(rows.tolist(), written.tolist(), strict=True)
                ):
                    if loops := _loops(symbols, phrases[row]):
                        log_probs[beam, loops] = -torch.inf
            return log_probs

        with mixed_precision(self.device):
            found = search(
                step, limits, width=width, start=self.start, end=self.end, device=self.device
            )
        return [[Beam(ids, score - reward * len(ids)) for ids, score in beams] for beams in found]

    def _sources(self, sources: Sequence[list[int]]) -> dict[str, Tensor]:
        return {
            "input_ids": padded(sources, self.inner.config.pad_token_id, self.device),
            "attention_mask": padded([[1] * len(source) for source in sources], 0, self.device),
        }


def _phrases(symbols: list[int]) -> Counter[tuple[int, ...]]:
    return Counter(zip(*(symbols[i:] for i in range(PHRASE)), strict=False))


def _loops(written: list[int], in_source: Counter[tuple[int, ...]]) -> list[int]:
    """Symbols that would repeat a phrase more often than the source does."""
    opening = written[1 - PHRASE :]
    endings = Counter(
        written[i + PHRASE - 1]
        for i in range(len(written) - PHRASE + 1)
        if written[i] == opening[0] and written[i : i + PHRASE - 1] == opening
    )
    return [symbol for symbol, count in endings.items() if count >= in_source[(*opening, symbol)]]
