"""Layers that hold many independent models along a leading axis.

At batch 16 one small model spends its time in Python, not in arithmetic. A stack shares that
cost. Nothing here mixes values along the model axis, so a model cannot disturb its neighbours.

Values are (models, units, people): with a batch last, every row fills whole vector registers.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Generator, Tensor, nn


def uniform(outputs: int, inputs: int, fan_in: int, generators: Sequence[Generator]) -> Tensor:
    """PyTorch's usual starting weights, each model's from its own generator."""
    draws = torch.stack([torch.rand(outputs, inputs, generator=each) for each in generators])
    return (2 * draws - 1) / max(fan_in, 1) ** 0.5


class Linear(nn.Module):
    def __init__(self, inputs: int, outputs: int, generators: Sequence[Generator]) -> None:
        super().__init__()
        self.weight = nn.Parameter(uniform(outputs, inputs, inputs, generators))
        self.bias = nn.Parameter(uniform(outputs, 1, inputs, generators))

    def forward(self, x: Tensor) -> Tensor:
        return self.bias.baddbmm(self.weight, x)


class TanhNetwork(nn.Module):
    """Linear, tanh, linear."""

    def __init__(
        self, inputs: int, hidden: int, outputs: int, generators: Sequence[Generator]
    ) -> None:
        super().__init__()
        self.inner = Linear(inputs, hidden, generators)
        self.outer = Linear(hidden, outputs, generators)

    def folded(self, people: int = 1) -> Callable[[Tensor], Tensor]:
        """The network as a function, with the work that repeated calls share done once.

        tanh(x) = 2 sigmoid(2x) - 1, and PyTorch's sigmoid is three times as fast as its tanh, so
        the constants go into the weights. Biases are spread over ``people``, so that their
        gradient is summed over people once and not at every call.
        """
        inner, outer = 2 * self.inner.weight, 2 * self.outer.weight
        inner_bias = (2 * self.inner.bias).repeat(1, 1, people)
        outer_bias = (self.outer.bias - self.outer.weight.sum(2, keepdim=True)).repeat(1, 1, people)
        return lambda x: outer_bias.baddbmm(outer, inner_bias.baddbmm(inner, x).sigmoid_())

    def forward(self, x: Tensor) -> Tensor:
        return self.folded()(x)
