"""GRU-D-RETAIN written step by step from its equations: the reference for tests and benchmarks."""

import torch
from torch import nn

from adprog.ehr.records import STEP_YEARS
from adprog.ehr.risk.networks import BETA_CAP, HIDDEN


class PlainGruDRetain(nn.Module):
    def __init__(self, features):
        super().__init__()
        self.input_decay = nn.Linear(features, features)
        self.state_decay = nn.Linear(features, HIDDEN)
        self.cell = nn.GRUCell(2 * features, HIDDEN)
        self.step_attention = nn.Linear(HIDDEN, 1, bias=False)
        self.feature_attention = nn.Linear(HIDDEN, features, bias=False)

    def forward(self, values, mask, usual):
        """(people, steps, features) to logits, (people, steps)."""
        state = values.new_zeros(len(values), HIDDEN)
        last, gap = usual.expand_as(values[:, 0]), torch.zeros_like(values[:, 0])
        scores, totals, logits = [], [], []
        for x, m in zip(values.unbind(1), mask.unbind(1), strict=True):
            input_decay = torch.exp(-torch.relu(self.input_decay(gap)))
            state_decay = torch.exp(-torch.relu(self.state_decay(gap)))
            imputed = m * x + (1 - m) * (input_decay * last + (1 - input_decay) * usual)
            state = self.cell(torch.cat([imputed, m], 1), state_decay * state)
            beta = BETA_CAP * torch.tanh(self.feature_attention(state) / BETA_CAP)
            scores.append(self.step_attention(state)[:, 0])
            totals.append((beta * imputed).sum(1))
            logits.append((torch.stack(scores).softmax(0) * torch.stack(totals)).sum(0))
            last, gap = m * x + (1 - m) * last, STEP_YEARS + (1 - m) * gap
        return torch.stack(logits, 1)


def plain_weights(network, part=lambda weight: weight.detach()):
    """The plain model's state from ours, or with another ``part`` the matching gradients."""
    ours = {name.removeprefix("encoder."): part(p) for name, p in network.named_parameters()}
    decay = ours["input_decay.weight"]
    return {
        **{k: v for k, v in ours.items() if "decay" in k or "attention" in k},
        "input_decay.weight": decay.diag() if decay.ndim == 1 else decay,
        "cell.weight_ih": torch.cat([ours["from_values.weight"], ours["from_mask.weight"]], 1),
        "cell.bias_ih": ours["from_values.bias"],
        "cell.weight_hh": ours["from_state.weight"],
        "cell.bias_hh": ours["from_state.bias"],
    }


def plain_copy(network):
    weights = plain_weights(network)
    plain = PlainGruDRetain(len(weights["input_decay.bias"]))
    plain.load_state_dict(weights)
    return plain


def padded(batch):
    """The plain model's arguments, up to the batch's longest follow-up."""
    tables = (
        batch.by_person(each, 0)[:, : len(batch.sizes)] for each in (batch.values, batch.mask)
    )
    return [torch.from_numpy(each).float() for each in (*tables, batch.usual)]
