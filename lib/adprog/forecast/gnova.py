"""GNOVA (Das, Chatterjee and Roy 2026, sections 2.2.4 and 2.3.1), as a stack of models."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple, Self

import torch
from torch import Generator, Tensor, nn
from torchdiffeq import odeint

from adprog.forecast.grid import LAST_VISIT
from adprog.forecast.gru import GRU
from adprog.forecast.layers import Linear, TanhNetwork
from adprog.forecast.variants import Hyperparameters, Pooling


class Gaussian(NamedTuple):
    mean: Tensor
    log_variance: Tensor

    @property
    def sd(self) -> Tensor:
        return (self.log_variance / 2).exp()

    def sample(self, noise: Tensor) -> Tensor:
        """Equation 5."""
        return self.mean + self.sd * noise


class Gnova(nn.Module):
    """One GNOVA for each generator. The first axis of every tensor is the model."""

    def __init__(
        self,
        static_inputs: int,
        size: Hyperparameters,
        pooling: Pooling,
        generators: Sequence[Generator],
    ) -> None:
        super().__init__()
        encoder, latent, decoder = size.encoder_hidden_dim, size.latent_dim, size.decoder_hidden_dim
        self.pooling = pooling
        self.sequence_encoder = GRU(encoder, generators)
        self.posterior = Linear(2 * encoder, 2 * latent, generators)
        self.dynamics = TanhNetwork(latent, decoder, latent, generators)
        self.readout = TanhNetwork(latent, decoder, 2, generators)
        self.static_encoder = Linear(static_inputs, encoder, generators)
        if pooling == "attention":
            self.attention = Linear(encoder, 1, generators)
        # A posterior that starts as wide as the prior drowns what the encoders first learn.
        self.posterior.bias.data[:, latent:] -= 5

    def select(self, members: Sequence[int]) -> Self:
        """A new stack with copies of some of the models."""
        chosen = {id(each): nn.Parameter(each.data[list(members)]) for each in self.parameters()}
        return deepcopy(self, memo=chosen)

    def encode(self, statics: Tensor, sequence: Tensor) -> Gaussian:
        """The first latent state, (models, people, latent).

        ``statics`` is (models, people, inputs) and ``sequence`` is (models, people, slots).
        """
        history = self._pool(self.sequence_encoder(sequence.mT))
        joint = torch.cat([self.static_encoder(statics.mT).relu(), history], 1)
        return Gaussian(*self.posterior(joint).mT.chunk(2, -1))

    def _pool(self, states: tuple[Tensor, ...]) -> Tensor:
        if self.pooling == "last":
            return states[-1]
        stacked = torch.stack(states)
        if self.pooling == "mean":
            return stacked.mean(0)
        scores = torch.stack([self.attention(state) for state in states])
        return (scores.softmax(0) * stacked).sum(0)

    def decode(self, latent: Tensor, visits: Tensor, steps: int | None) -> Gaussian:
        """The scaled score at ``visits``, which start at zero: (models, people, visits).

        The solver takes ``steps`` Runge-Kutta steps from each of ``visits`` to the next. None
        asks for tight dopri5, which couples the stack and serves only to measure the error.
        """
        people = latent.shape[1]
        field = self.dynamics.folded(people)
        times = visits / LAST_VISIT

        def subdivided(*_: object) -> Tensor:
            shares = torch.arange(steps or 1).to(times) / (steps or 1)
            between = times[:-1, None] + times.diff()[:, None] * shares
            return torch.cat([between.flatten(), times[-1:]])

        fixed = {"method": "rk4", "options": {"grid_constructor": subdivided}}
        start = latent.mT.contiguous()
        path = odeint(lambda _, z: field(z), start, times, **(fixed if steps else {}))
        outputs = self.readout(path.permute(1, 2, 0, 3).flatten(2))
        return Gaussian(*outputs.unflatten(2, (-1, people)).mT.unbind(1))


def loss(
    posterior: Gaussian, score: Gaussian, targets: Tensor, beta: Tensor, lambda_: Tensor
) -> Tensor:
    """Equation 7 for each model: equation 8 with the sign of its KL term mended.

    ``targets`` is (models, people, visits), NaN where there is none. ``beta`` and ``lambda_`` are
    (models,). Each term is a mean, over targets or over latent units.
    """
    misfit = (targets.nan_to_num() - score.mean).square() * (-score.log_variance).exp()
    per_target = misfit + lambda_[:, None, None] * score.log_variance
    twice_kl = posterior.mean.square() + posterior.log_variance.expm1() - posterior.log_variance
    return (mean_over_targets(per_target, targets) + beta * twice_kl.mean((1, 2))) / 2


def mean_over_targets(values: Tensor, targets: Tensor) -> Tensor:
    """Each model's mean of ``values`` where a target was observed; zero if none was."""
    observed = ~targets.isnan()
    return values.where(observed, 0).sum((1, 2)) / observed.sum((1, 2)).clamp(min=1)
