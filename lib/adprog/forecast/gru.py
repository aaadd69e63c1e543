"""``nn.GRU`` over a sequence of numbers, for a stack of models."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Generator, Tensor, nn

from adprog.forecast.layers import Linear


class GRU(nn.Module):
    def __init__(self, hidden: int, generators: Sequence[Generator]) -> None:
        super().__init__()
        self.input_gates = Linear(1, 2 * hidden, generators)
        self.input_candidate = Linear(1, hidden, generators)
        self.state_gates = Linear(hidden, 2 * hidden, generators)
        self.state_candidate = Linear(hidden, hidden, generators)
        # From nn.GRU's start, two scores fade over six empty slots and take tens of epochs to be
        # noticed. So input weights start at full strength, and the update gate keeps the state.
        self.input_gates.bias.data /= hidden**0.5
        self.input_candidate.bias.data /= hidden**0.5
        self.state_gates.bias.data[..., hidden:] += 2

    def forward(self, sequence: Tensor) -> list[Tensor]:
        """(models, people, slots) -> the state after each slot, (models, people, hidden)."""
        models, people, slots = sequence.shape
        x = sequence.mT.reshape(models, -1, 1)
        gate_bias = self.input_gates.bias + self.state_gates.bias
        gate_offsets = gate_bias.baddbmm(x, self.input_gates.weight).unflatten(1, (slots, people))
        recall_offsets = self.state_candidate.bias[:, None].expand(-1, slots, people, -1)
        gates = _recurrent(self.state_gates.weight, gate_offsets)
        recall = _recurrent(self.state_candidate.weight, recall_offsets)

        states = [torch.zeros_like(recall_offsets[:, 0])]
        for from_input in self.input_candidate(x).split(people, 1):
            reset, update = gates(states[-1]).sigmoid().chunk(2, -1)
            candidate = from_input.addcmul(reset, recall(states[-1])).tanh_()
            states.append(candidate.lerp(states[-1], update))
        return states[1:]


def _recurrent(weight: Tensor, offsets: Tensor) -> Callable[[Tensor], Tensor]:
    """The map ``state @ weight + offsets[:, slot]``, to be called once for each slot in turn.

    The first state is zero and needs no product. Autograd would form and add up a weight
    gradient at every slot; here it is one large product after the loop.
    """
    states: list[Tensor] = []
    by_slot = _DeferWeightGradient.apply(weight, offsets, states)

    def step(state: Tensor) -> Tensor:
        offset = by_slot[len(states)]
        states.append(state.detach())
        return offset.baddbmm(state, weight.detach()) if len(states) > 1 else offset

    return step


class _DeferWeightGradient(torch.autograd.Function):
    """Hands out each slot's offset, and so gets back the gradient of each slot's result."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, offsets: Tensor, states: list[Tensor]) -> Any:
        ctx.states = states
        return offsets.unbind(1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        by_slot = torch.stack(gradients, 1)
        return torch.cat(ctx.states[1:], 1).mT @ by_slot[:, 1:].flatten(1, 2), by_slot, None
