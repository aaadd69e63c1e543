"""Layers that hold many independent models along a leading axis.

At batch 16 one small model spends its time in Python, not in arithmetic. A stack shares that
cost. Nothing here mixes values along the model axis, so a model cannot disturb its neighbours.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Generator, Tensor, nn


class Linear(nn.Module):
    """``nn.Linear`` for each model, started as PyTorch would from that model's generator."""

    def __init__(self, inputs: int, outputs: int, generators: Sequence[Generator]) -> None:
        super().__init__()
        draws = torch.stack([torch.rand(inputs + 1, outputs, generator=g) for g in generators])
        start = (2 * draws - 1) / max(inputs, 1) ** 0.5
        self.weight = nn.Parameter(start[:, :-1].clone())
        self.bias = nn.Parameter(start[:, -1:].clone())

    def forward(self, x: Tensor) -> Tensor:
        """(models, rows, inputs) -> (models, rows, outputs)."""
        return torch.baddbmm(self.bias, x, self.weight)


class TanhNetwork(nn.Module):
    """Linear, tanh, linear."""

    def __init__(
        self, inputs: int, hidden: int, outputs: int, generators: Sequence[Generator]
    ) -> None:
        super().__init__()
        self.inner = Linear(inputs, hidden, generators)
        self.outer = Linear(hidden, outputs, generators)

    def folded(self, rows: int = 1) -> Callable[[Tensor], Tensor]:
        """The network as a function, with the work that repeated calls share done once.

        tanh(x) = 2 sigmoid(2x) - 1, and PyTorch's sigmoid is three times as fast as its tanh, so
        the constants go into the weights. Biases are spread over ``rows``, so that their
        gradient is summed over rows once and not at every call.
        """
        inner, outer = 2 * self.inner.weight, 2 * self.outer.weight
        inner_bias = (2 * self.inner.bias).repeat(1, rows, 1)
        outer_bias = (self.outer.bias - self.outer.weight.sum(1, keepdim=True)).repeat(1, rows, 1)
        return lambda x: outer_bias.baddbmm(inner_bias.baddbmm(x, inner).sigmoid_(), outer)

    def forward(self, x: Tensor) -> Tensor:
        return self.folded()(x)
