"""AdamW, with the option to whiten the updates of weight matrices."""

from collections.abc import Collection, Mapping

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
MEMORY = 0.98  # of squared gradients
COVARIANCE_MEMORY = 0.9
COVARIANCE_EVERY = 3
WHITENER_EVERY = 24
WHITENED_SIZE = 0.2  # root mean square of a whitened update; about that of Adam's
DAMPING = 1e-3
LARGEST_GRADIENT = 1.0


class Optimizer:
    """A whitened matrix moves along its momentum times (GᵀG)^-½: one-sided Shampoo.

    Small recurrent networks then need several times fewer steps than with Adam. The inverse root
    is refreshed only now and then, so that a step costs one more product per matrix.
    """

    def __init__(self, network: nn.Module, whitened: Collection[str], weight_decay: float) -> None:
        self.weights = {name: p for name, p in network.named_parameters() if p.requires_grad}
        self.weight_decay = weight_decay
        self.momentum = {name: torch.zeros_like(p) for name, p in self.weights.items()}
        self.squares = {
            n: torch.zeros_like(p) for n, p in self.weights.items() if n not in whitened
        }
        self.covariance = {name: _square_zeros(self.weights[name]) for name in whitened}
        self.whitener = {name: _square_zeros(self.weights[name]) for name in whitened}

    def state(self) -> Mapping[str, Tensor]:
        """The live tensors, weights included."""
        parts = ("weights", "momentum", "squares", "covariance", "whitener")
        return {f"{p}.{name}": t for p in parts for name, t in getattr(self, p).items()}

    def forget_gradients(self) -> None:
        for weight in self.weights.values():
            weight.grad = None

    @torch.no_grad()
    def step(self, number: int, rate: float) -> bool:
        """Apply the gradients, unless they are not finite. Steps count from 1."""
        gradients = {name: p.grad for name, p in self.weights.items() if p.grad is not None}
        norm = nn.utils.clip_grad_norm_(self.weights.values(), LARGEST_GRADIENT, foreach=True)
        if not norm.isfinite():
            return False
        torch._foreach_lerp_(
            [self.momentum[name] for name in gradients], list(gradients.values()), 1 - MOMENTUM
        )
        for name, gradient in gradients.items():
            weight = self.weights[name]
            if weight.dim() > 1:
                weight.mul_(1 - rate * self.weight_decay)
            if name in self.whitener:
                weight.sub_(self._whitened(name, gradient, number), alpha=rate)
            else:
                squares = self.squares[name].lerp_(gradient.square_(), 1 - MEMORY)
                unbias = (1 - MEMORY**number) ** 0.5 / (1 - MOMENTUM**number)
                weight.addcdiv_(
                    self.momentum[name], squares.sqrt().add_(1e-9), value=-rate * unbias
                )
        self.forget_gradients()
        return True

    def _whitened(self, name: str, gradient: Tensor, number: int) -> Tensor:
        covariance, whitener = self.covariance[name], self.whitener[name]
        early = number < WHITENER_EVERY  # when the statistics change fast
        if early or number % COVARIANCE_EVERY == 0:
            covariance.addmm_(gradient.T, gradient, beta=COVARIANCE_MEMORY)
        if number.bit_count() == 1 if early else number % WHITENER_EVERY == 0:
            scaled = covariance / (covariance.diagonal().mean() + 1e-30)
            scaled.diagonal().add_(DAMPING)
            values, vectors = torch.linalg.eigh(scaled)
            torch.mm(vectors * values.clamp(min=DAMPING).rsqrt(), vectors.T, out=whitener)
        update = gradient.lerp_(self.momentum[name], MOMENTUM) @ whitener  # Nesterov
        return update.mul_(WHITENED_SIZE * update.numel() ** 0.5 / (update.norm() + 1e-20))


def _square_zeros(weight: Tensor) -> Tensor:
    return weight.new_zeros(weight.shape[1], weight.shape[1])
