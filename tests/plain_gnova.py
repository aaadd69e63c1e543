"""GNOVA as one would write it straight from the paper: the reference for tests and benchmarks."""

import torch
from torch import nn
from torch.distributions import Normal, kl_divergence
from torchdiffeq import odeint


class PlainGnova(nn.Module):
    def __init__(self, static_inputs, size, pooling="last", method="dopri5"):
        super().__init__()
        encoder, latent, decoder = size.encoder_hidden_dim, size.latent_dim, size.decoder_hidden_dim
        self.pooling, self.method = pooling, method
        self.static_encoder = nn.Linear(static_inputs, encoder)
        self.gru = nn.GRU(1, encoder, batch_first=True)
        self.attention = nn.Linear(encoder, 1)
        self.posterior = nn.Linear(2 * encoder, 2 * latent)
        self.dynamics = nn.Sequential(
            nn.Linear(latent, decoder), nn.Tanh(), nn.Linear(decoder, latent)
        )
        self.readout = nn.Sequential(nn.Linear(latent, decoder), nn.Tanh(), nn.Linear(decoder, 2))

    def forward(self, statics, sequence, noise):
        states, _ = self.gru(sequence[..., None])
        if self.pooling == "last":
            history = states[:, -1]
        elif self.pooling == "mean":
            history = states.mean(1)
        else:
            history = (self.attention(states).softmax(1) * states).sum(1)
        joint = torch.cat([self.static_encoder(statics).relu(), history], 1)
        centre, log_spread = self.posterior(joint).chunk(2, 1)
        posterior = Normal(centre, (log_spread / 2).exp(), validate_args=False)
        decades = torch.arange(8, dtype=statics.dtype) / 10
        start = centre + noise * posterior.scale
        path = odeint(lambda _, z: self.dynamics(z), start, decades, method=self.method)
        mean, log_variance = self.readout(path).transpose(0, 1).unbind(2)
        return mean, log_variance, posterior

    def loss(self, statics, sequence, targets, noise, beta, lambda_):
        mean, log_variance, posterior = self(statics, sequence, noise)
        seen = ~targets.isnan()
        reconstruction = ((targets[seen] - mean[seen]) ** 2 / log_variance[seen].exp()).mean() / 2
        divergence = kl_divergence(posterior, Normal(0.0, 1.0, validate_args=False)).mean()
        return reconstruction + beta * divergence + lambda_ * log_variance[seen].mean() / 2


def plain_layout(stack, member, part=lambda parameter: parameter.detach()):
    """One member's weights (or, through ``part``, gradients) under the plain model's names."""
    own = {name: part(parameter)[member] for name, parameter in stack.named_parameters()}
    layers = {
        "static_encoder": "static_encoder",
        "posterior": "posterior",
        "dynamics.0": "dynamics.inner",
        "dynamics.2": "dynamics.outer",
        "readout.0": "readout.inner",
        "readout.2": "readout.outer",
    } | ({"attention": "attention"} if stack.pooling == "attention" else {})
    layout = {}
    for plain, stacked in layers.items():
        layout[f"{plain}.weight"] = own[f"{stacked}.weight"]
        layout[f"{plain}.bias"] = own[f"{stacked}.bias"][:, 0]
    gates, from_state, from_input = (
        own[f"sequence_encoder.{name}"] for name in ("gates", "from_state", "from_input")
    )
    gru = torch.cat([gates, torch.cat([from_state, from_input], 1)])
    return layout | {
        "gru.weight_hh_l0": gru[:, :-3],
        "gru.bias_hh_l0": gru[:, -3],
        "gru.weight_ih_l0": gru[:, -2:-1],
        "gru.bias_ih_l0": gru[:, -1],
    }


def plain_copy(stack, member, size, method):
    static_inputs = stack.static_encoder.weight.shape[2]
    plain = PlainGnova(static_inputs, size, stack.pooling, method)
    plain.to(stack.posterior.weight.dtype)
    unused = {name: value for name, value in plain.state_dict().items() if "attention" in name}
    plain.load_state_dict(unused | plain_layout(stack, member))
    return plain
