"""GRU-D (Che et al. 2018), GRU-D-RETAIN (after Choi et al. 2016), and the LSTM."""

from typing import ClassVar, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from adprog.ehr.records import Batch
from adprog.ehr.risk.recurrence import Recurrence

HIDDEN, LSTM_HIDDEN = 64, 128
BETA_CAP = 5
STARTING_LOGIT = -2.3  # one case to ten controls


class Inputs(NamedTuple):
    """A `Batch` as tensors. The first three are (rows, features)."""

    carried: Tensor
    mask: Tensor
    gaps: Tensor
    usual: Tensor
    place: Tensor
    step: Tensor
    sizes: list[int]
    demographics: int

    @classmethod
    def of(cls, batch: Batch, device: torch.device | str = "cpu") -> Self:
        arrays = batch.carried, np.float32(batch.mask), batch.gaps, batch.usual
        tensors = (torch.from_numpy(each).to(device) for each in (*arrays, batch.place, batch.step))
        return cls(*tensors, batch.sizes, batch.demographics)  # type: ignore[call-arg, arg-type]

    def padded(self, rows: Tensor) -> Tensor:
        """(people, steps, ...), zero after a person's follow-up."""
        table = rows.new_zeros(self.sizes[0], len(self.sizes), *rows.shape[1:])
        return table.index_put((self.place, self.step), rows)


class Network(nn.Module):
    """Maps `Inputs` to a logit for each row."""

    # Adam's learning rate and L2 penalty, chosen by validation loss on synthetic records
    rates: tuple[float, float]
    rates_by_layer: ClassVar[dict[str, tuple[float, float]]] = {}

    def inputs(self, batch: Batch) -> Inputs:
        return Inputs.of(batch, next(self.parameters()).device)

    @torch.no_grad()
    def logits(self, batch: Batch) -> np.ndarray:
        return self(self.inputs(batch)).numpy(force=True)


class OwnGap(nn.Module):
    """A diagonal linear layer: a feature's decay depends on its own gap alone."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.rand(features) / features**0.5)
        self.bias = nn.Parameter(torch.zeros(features))

    def forward(self, gaps: Tensor) -> Tensor:
        return torch.addcmul(self.bias, gaps, self.weight)


class Encoder(nn.Module):
    """GRU-D's imputation and states. As published, every gap acts on every feature's decay."""

    def __init__(self, features: int, corrected: bool) -> None:
        super().__init__()
        self.input_decay = OwnGap(features) if corrected else nn.Linear(features, features)
        self.state_decay = nn.Linear(features, HIDDEN)
        self.from_values = nn.Linear(features, 3 * HIDDEN)
        self.from_mask = nn.Linear(features, 3 * HIDDEN, bias=False)
        self.from_state = nn.Linear(HIDDEN, 3 * HIDDEN)

    def forward(self, x: Inputs) -> tuple[Tensor, Tensor]:
        # In about half of the rows nothing but demographics has been recorded so far. Those need
        # no imputation, and only a few columns of each product.
        change, few = x.carried - x.usual, slice(x.demographics)
        clinical = slice(x.demographics, None)
        rows = (change[:, clinical].abs() + x.mask[:, clinical]).sum(1).nonzero()[:, 0]
        moved, mask, gaps = (each.index_select(0, rows) for each in (change, x.mask, x.gaps))
        moved = moved * (self.input_decay(gaps).relu_() * (mask - 1)).exp_()
        imputed = x.carried.index_copy(0, rows, x.usual + moved)

        usual, values, masks = (
            self.from_values(x.usual),
            self.from_values.weight,
            self.from_mask.weight,
        )
        gates = linear(change[:, few], values[:, few], usual).addmm_(
            x.mask[:, few], masks[:, few].T
        )
        gates.index_copy_(0, rows, linear(moved, values, usual).addmm_(mask, masks.T))
        decay = self.state_decay(x.gaps).relu_().neg().exp_()
        return imputed, Recurrence.apply(gates, decay, *self.from_state.parameters(), x.sizes)


class GruD(Network):
    rates = 1e-3, 3e-4

    def __init__(self, features: int, corrected: bool) -> None:
        super().__init__()
        self.encoder, self.output = Encoder(features, corrected), _output(HIDDEN)

    def forward(self, x: Inputs) -> Tensor:
        return self.output(self.encoder(x)[1])[:, 0]


class Attention(NamedTuple):
    alpha: Tensor  # (people, step of the risk, step attended to)
    beta: Tensor  # (rows, features)
    imputed: Tensor  # (rows, features)


class GruDRetain(Network):
    """The logit is the sum of alpha × beta × imputed value, and has no bias as published."""

    rates = 2e-4, 1e-4
    # At one rate for all, beta fits noise before alpha has learnt to favour any step.
    rates_by_layer: ClassVar = {"step_attention": (1e-2, 0), "feature_attention": (2e-4, 3e-2)}

    def __init__(self, features: int, corrected: bool) -> None:
        super().__init__()
        self.encoder = Encoder(features, corrected)
        self.step_attention = nn.Linear(HIDDEN, 1, bias=False)
        self.feature_attention = nn.Linear(HIDDEN, features, bias=False)
        nn.init.zeros_(self.feature_attention.weight)  # Nothing contributes until it has reason to.
        self.bias = nn.Parameter(torch.tensor(STARTING_LOGIT * corrected), requires_grad=corrected)

    def attend(self, x: Inputs) -> Attention:
        imputed, states = self.encoder(x)
        # k tanh(x / k), by way of the sigmoid, which is three times as fast
        beta = 2 * BETA_CAP * (self.feature_attention(2 / BETA_CAP * states).sigmoid_() - 0.5)
        scores, steps = x.padded(self.step_attention(states)[:, 0]), len(x.sizes)
        future = scores.new_full((steps, steps), -torch.inf).triu(1)
        return Attention((scores[:, None] + future).softmax(-1), beta, imputed)

    def forward(self, x: Inputs) -> Tensor:
        alpha, beta, imputed = self.attend(x)
        by_step = x.padded((beta * imputed).sum(1))
        return (alpha * by_step[:, None]).sum(-1)[x.place, x.step] + self.bias


class Lstm(Network):
    """On values carried forward. With ``masks`` it also sees what was recorded when."""

    rates = 3e-3, 1e-3

    def __init__(self, features: int, masks: bool) -> None:
        super().__init__()
        self.masks = masks
        self.lstm = nn.LSTM(features * (1 + masks), LSTM_HIDDEN, batch_first=True)
        self.output = nn.Sequential(nn.Linear(LSTM_HIDDEN, HIDDEN), nn.ReLU(), _output(HIDDEN))

    def forward(self, x: Inputs) -> Tensor:
        rows = torch.cat([x.carried, x.mask], 1) if self.masks else x.carried
        states, _ = self.lstm(x.padded(rows))  # On a CPU this beats a PackedSequence.
        return self.output(states[x.place, x.step])[:, 0]


def _output(hidden: int) -> nn.Linear:
    layer = nn.Linear(hidden, 1)
    nn.init.constant_(layer.bias, STARTING_LOGIT)
    return layer
