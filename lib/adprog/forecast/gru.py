"""``nn.GRU`` over a sequence of numbers, for a stack of models.

The gradient is written out, so that the weights' share of it is one large product after the loop
and not a small one at every slot. Each slot's column is ``[state, 1, input, 1]``, so that one
product also covers both of ``nn.GRU``'s weights and both of its biases.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Generator, Tensor, nn

from adprog.forecast.layers import uniform

aten = torch.ops.aten


class GRU(nn.Module):
    def __init__(self, hidden: int, generators: Sequence[Generator]) -> None:
        super().__init__()
        weights = uniform(3 * hidden, hidden + 3, hidden, generators)
        # From nn.GRU's start, two scores fade over six empty slots and take tens of epochs to be
        # noticed. So input weights start at full strength, and the update gate keeps the state.
        weights[..., -2] *= hidden**0.5
        weights[:, hidden:-hidden, -1] += 2
        self.gates = nn.Parameter(weights[:, :-hidden].contiguous())
        self.from_state = nn.Parameter(weights[:, -hidden:, :-2].contiguous())
        self.from_input = nn.Parameter(weights[:, -hidden:, -2:].contiguous())

    def forward(self, sequence: Tensor) -> tuple[Tensor, ...]:
        """(models, slots, people) -> the state after each slot, (models, hidden, people)."""
        return _Recurrence.apply(sequence, self.gates, self.from_state, self.from_input)


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, sequence: Tensor, gates: Tensor, from_state: Tensor, from_input: Tensor
    ) -> Any:
        (models, slots, people), hidden = sequence.shape, from_state.shape[1]
        columns = sequence.new_empty(slots + 1, models, hidden + 3, people)
        columns[0], columns[:, :, hidden:] = 0, 1
        columns[:-1, :, -2] = sequence.transpose(0, 1)
        states = columns[:, :, :hidden].unbind()
        ctx.slots = []
        for slot, column in enumerate(columns[:-1]):
            start = 0 if slot else hidden  # The first state is zero and needs no product.
            reset, update = gates[..., start:].bmm(column[:, start:]).sigmoid_().chunk(2, 1)
            recalled = from_state[..., start:].bmm(column[:, start:-2])
            candidate = from_input.bmm(column[:, -2:]).addcmul_(reset, recalled)
            candidate.mul_(2).sigmoid_().mul_(2).sub_(1)  # tanh, but faster
            torch.lerp(candidate, states[slot], update, out=states[slot + 1])
            ctx.slots.append((reset, update, recalled, candidate))
        ctx.save_for_backward(columns, gates, from_state)
        ctx.set_materialize_grads(False)
        return states[1:]

    @staticmethod
    def backward(ctx: Any, *by_states: Tensor | None) -> Any:
        """Each ``by_x`` is the gradient of the loss by x, taken before any sigmoid or tanh."""
        columns, gates, from_state = ctx.saved_tensors
        (_, models, _, people), hidden = columns.shape, from_state.shape[1]
        by_sums = columns.new_empty(len(by_states), models, 4 * hidden, people)
        carried = columns.new_zeros(models, hidden, people)
        for slot, (reset, update, recalled, candidate) in reversed([*enumerate(ctx.slots)]):
            by_reset, by_update, by_recalled, by_candidate = by_sums[slot].chunk(4, 1)
            by_state = carried if by_states[slot] is None else carried.add_(by_states[slot])
            carried = by_state * update
            aten.tanh_backward(by_state - carried, candidate, grad_input=by_candidate)
            torch.mul(by_candidate, reset, out=by_recalled)
            aten.sigmoid_backward(by_candidate * recalled, reset, grad_input=by_reset)
            by_state *= columns[slot, :, :hidden] - candidate
            aten.sigmoid_backward(by_state, update, grad_input=by_update)
            if slot:
                carried.baddbmm_(gates[..., :hidden].mT, by_sums[slot, :, : 2 * hidden])
                carried.baddbmm_(from_state[..., :hidden].mT, by_recalled)

        seen = columns[:-1].permute(1, 2, 0, 3).flatten(2).mT
        by_gates, by_recalled, by_candidate = (
            by_sums.permute(1, 2, 0, 3).flatten(2).split([2 * hidden, hidden, hidden], 1)
        )
        return None, by_gates @ seen, by_recalled @ seen[..., :-2], by_candidate @ seen[..., -2:]
