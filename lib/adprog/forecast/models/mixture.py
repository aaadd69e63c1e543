"""An ensemble of small networks, each from a history's summary to a mixture of logistics."""

from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn
from torch.nn.functional import logsigmoid, silu

from adprog.forecast.distribution import Z
from adprog.forecast.layers import Linear


class Mixture(NamedTuple):
    """Each is (members, components, questions)."""

    log_weight: Tensor
    centre: Tensor
    width: Tensor

    def log_chance(self, below: Tensor, above: Tensor) -> Tensor:
        """Of a value between two ends, (members, questions). This is the ordinal likelihood."""
        low, high = ((end[:, None] - self.centre) / self.width for end in (below, above))
        inside = logsigmoid(high) + logsigmoid(-low) + (1e-9 - (low - high).expm1()).log()
        return (self.log_weight + inside).logsumexp(1)

    def quantiles(self) -> Tensor:
        """(members, questions, len(Z)), read off between the components' own quantiles."""
        logits = torch.special.ndtr(torch.tensor(Z)).logit().to(self.centre)
        log_weight, centre, width = (each[..., None] for each in self)
        # A third of each one's quantiles will do, as the CDF is near straight on the logit scale.
        points = (centre + width * logits[::3]).transpose(1, 2).flatten(2).sort().values
        chances = (log_weight.exp() * ((points[:, None] - centre) / width).sigmoid()).sum(1)
        reached = chances.logit(1e-6)
        wanted = logits.expand(*reached.shape[:2], -1).contiguous()
        right = torch.searchsorted(reached, wanted).clamp(1, reached.shape[2] - 1)
        start, end = reached.gather(2, right - 1), reached.gather(2, right)
        share = ((wanted - start) / (end - start + 1e-9)).clamp(0, 1)
        return points.gather(2, right - 1).lerp(points.gather(2, right), share)


class Ensemble(nn.Module):
    """Predicts the change from the recent values, so that untrained it carries them on."""

    usual_widths: Tensor

    def __init__(
        self, features: int, columns: int, width: int, components: int, generators: list[Generator]
    ) -> None:
        super().__init__()
        self.columns, self.components = columns, components
        self.first = Linear(features, width, generators)
        self.second = Linear(width, width, generators)
        self.last = Linear(width, 3 * components + columns, generators)
        self.last.weight.data *= 0.1
        self.register_buffer("usual_widths", torch.linspace(-0.7, 0.1, components)[:, None].exp())

    def anchors(self, summaries: Tensor) -> Tensor:
        """Half way between each column's recent mean and its nearest value."""
        return summaries[..., : self.columns] + summaries[..., self.columns : 2 * self.columns] / 2

    def forward(self, summaries: Tensor) -> tuple[Mixture, Tensor]:
        """From (members, questions, features): the outcome, and a guess at every column."""
        hidden = silu(self.first(summaries.mT))
        outputs = self.last(hidden + silu(self.second(hidden)))
        weight, change, width, changes = outputs.split([self.components] * 3 + [self.columns], 1)
        anchors = self.anchors(summaries)
        widths = self.usual_widths * width.clamp(-6, 6).exp()
        outcome = Mixture(weight.log_softmax(1), anchors[:, None, :, 0] + change, widths)
        return outcome, anchors + changes.mT

    def feature_sizes(self) -> Tensor:
        """The group lasso's penalty, which lets a member drop a feature altogether."""
        return (self.first.weight.square().sum(1) + 1e-8).sqrt().sum(1).mean()
