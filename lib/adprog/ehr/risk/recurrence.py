"""GRU-D's only sequential part: a GRU cell on a decaying state, over packed rows.

The gradient is written out, so that nearly all of it is a few large operations outside the loop.
"""

from typing import Any

import torch
from torch import Tensor


class Recurrence(torch.autograd.Function):
    """The state after each row, (rows, hidden).

    ``inputs`` is (rows, 3 hidden): the input's share of the reset, update and new gates.
    ``decay`` is (rows, hidden). ``weight`` and ``bias`` are the state's, as in ``nn.GRUCell``.
    """

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, decay: Tensor, weight: Tensor, bias: Tensor, sizes: list[int]
    ) -> Tensor:
        hidden, columns = decay.shape[1], weight.T.contiguous()
        gates = bias.repeat(len(decay), 1)
        gates[:, : 2 * hidden] += inputs[:, : 2 * hidden]
        new = inputs[:, 2 * hidden :].clone(memory_format=torch.contiguous_format)
        before, decayed, states = (torch.empty_like(decay) for _ in range(3))
        reset, update, recalled = gates.chunk(3, 1)
        whole = gates, gates[:, : 2 * hidden], reset, update, recalled, new, decay, decayed, states

        state, earlier = torch.zeros_like(decay[: sizes[0]]), []
        for size, g, both, r, u, c, n, d, h, out in zip(
            sizes, *(each.split(sizes) for each in whole), strict=True
        ):
            earlier.append(state[:size])
            g.addmm_(torch.mul(earlier[-1], d, out=h), columns)
            both.sigmoid_()
            state = torch.lerp(n.addcmul_(r, c).tanh_(), h, u, out=out)
        ctx.sizes = sizes
        ctx.save_for_backward(gates, new, decay, torch.cat(earlier, out=before), decayed, weight)
        return states

    @staticmethod
    def backward(ctx: Any, by_output: Tensor) -> tuple[Tensor | None, ...]:
        gates, new, decay, before, decayed, weight = ctx.saved_tensors
        reset, update, recalled = gates.chunk(3, 1)
        # How a change in the state passes back to each gate, before its sigmoid or tanh.
        to_new = (1 - update) * (1 - new * new)
        to_recalled = to_new * reset
        to_update = (decayed - new) * update * (1 - update)
        by_gate = torch.stack([to_recalled * recalled * (1 - reset), to_update, to_recalled], 1)
        by_state, by_decayed = by_output.clone(), torch.empty_like(decay)
        whole = by_state, by_state[:, None], by_gate, by_gate.flatten(1), update, decay, by_decayed

        later = None
        steps = zip(*(each.split(ctx.sizes) for each in whole), strict=True)
        for s, spread, g, flat, u, d, h in reversed([*steps]):
            if later:
                s[: len(later[0])].addcmul_(*later)
            g.mul_(spread)
            later = torch.mul(s, u, out=h).addmm_(flat, weight), d
        by_gates = by_gate.flatten(1)
        by_input = torch.cat([by_gates[:, : 2 * new.shape[1]], by_state * to_new], 1)
        return by_input, by_decayed * before, by_gates.T @ decayed, by_gates.sum(0), None
