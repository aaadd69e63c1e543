"""The stacked model against the plain one, and against closed forms."""

import pytest
import torch
from torch.testing import assert_close

from adprog.forecast.gnova import Gaussian, Gnova, loss
from adprog.forecast.variants import Hyperparameters
from plain_gnova import plain_copy, plain_layout

SIZE = Hyperparameters(9, 5, 7, learning_rate=0.01, beta=0.7, lambda_=0.2)
VISITS = torch.arange(8).double()
BETA, LAMBDA = torch.tensor([0.7, 0.1, 1.0]).double(), torch.tensor([0.2, 1.0, 0.5]).double()


def stack_of_three(pooling="last"):
    generators = [torch.Generator().manual_seed(seed) for seed in range(3)]
    return Gnova(14, SIZE, pooling, generators).double()


def batch():
    torch.manual_seed(0)
    statics, sequence, targets = (torch.rand(3, 6, width).double() for width in (14, 8, 8))
    targets[torch.rand(targets.shape) < 0.4] = torch.nan
    return statics, sequence, targets, torch.randn(3, 6, SIZE.latent_dim).double()


@pytest.mark.parametrize("method", ["rk4", "dopri5"])
@pytest.mark.parametrize("pooling", ["last", "mean", "attention"])
def test_outputs_and_gradients_are_the_plain_models(pooling, method):
    stack = stack_of_three(pooling)
    statics, sequence, targets, noise = batch()
    posterior = stack.encode(statics, sequence)
    score = stack.decode(posterior.sample(noise), VISITS, steps=1)
    losses = loss(posterior, score, targets, BETA, LAMBDA)
    losses.sum().backward()

    tolerance = {"atol": 1e-11 if method == "rk4" else 1e-5, "rtol": 0}
    for member in range(3):
        plain = plain_copy(stack, member, SIZE, method)
        given = statics[member], sequence[member]
        mean, log_variance, _ = plain(*given, noise[member])
        assert_close(score.mean[member], mean, **tolerance)
        assert_close(score.log_variance[member], log_variance, **tolerance)

        expected = plain.loss(*given, targets[member], noise[member], BETA[member], LAMBDA[member])
        expected.backward()
        assert_close(losses[member], expected, **tolerance)
        gradients = {name: p.grad for name, p in plain.named_parameters() if p.grad is not None}
        assert_close(plain_layout(stack, member, lambda p: p.grad), gradients, **tolerance)


@torch.no_grad()
def test_the_solver_is_of_fourth_order():
    stack = stack_of_three()
    stack.dynamics.outer.weight *= 10
    latent = batch()[-1]
    exact = stack.decode(latent, VISITS, steps=None).mean
    errors = [(stack.decode(latent, VISITS, steps).mean - exact).abs().max() for steps in (1, 2)]
    assert 12 < errors[0] / errors[1] < 22


@pytest.mark.parametrize("lambda_", [1.0, 0.222])
def test_the_best_variance_is_the_squared_residual_over_lambda(lambda_):
    targets = torch.tensor([[[0.3, -0.3, torch.nan]]])
    log_variance = torch.tensor(0.09 / lambda_).log().requires_grad_()
    prior = Gaussian(torch.zeros(1, 1, 2), torch.zeros(1, 1, 2))
    score = Gaussian(torch.zeros(1, 1, 3), log_variance.expand(1, 1, 3))
    loss(prior, score, targets, torch.ones(1), torch.tensor([lambda_])).backward()
    assert log_variance.grad == pytest.approx(0, abs=1e-6)


def test_leaving_the_prior_raises_the_loss():
    perfect = Gaussian(torch.zeros(1, 1, 1), torch.zeros(1, 1, 1))
    far = Gaussian(torch.full((1, 1, 1), 10.0), torch.zeros(1, 1, 1))
    value = loss(far, perfect, perfect.mean, torch.tensor([0.691]), torch.ones(1))
    assert value.item() == pytest.approx(0.691 * 10**2 / 2)
