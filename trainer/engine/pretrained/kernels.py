"""The same functions as a network's own, computed faster."""

import os

import torch
from torch import Tensor, nn
from transformers.activations import NewGELUActivation


class Linear(nn.Linear):
    """Reads and writes through oneDNN, which on AMD is two to four times as fast as MKL."""

    def forward(self, input: Tensor) -> Tensor:
        learns = torch.is_grad_enabled() and (input.requires_grad or self.weight.requires_grad)
        if learns or not input.is_cpu or torch.is_autocast_enabled("cpu"):
            return super().forward(input)
        product: Tensor = torch.ops.mkldnn._linear_pointwise(
            input, self.weight, self.bias, "none", [], ""
        )
        return product


def speed_up(network: nn.Module) -> None:
    # oneDNN and torch each remember 1,024 shapes, which over a run pins gigabytes of freed memory.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "32")
    for module in network.modules():
        if type(module) is nn.Linear and torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
            module.__class__ = Linear
        for name, child in module.named_children():
            if isinstance(child, NewGELUActivation):  # one kernel instead of eight
                setattr(module, name, nn.GELU("tanh"))
