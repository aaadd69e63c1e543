"""Against closed forms: a normal forecast, rounded to a scale."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from adprog.errors import InputError
from adprog.forecast.distribution import Distribution, Scale, Z
from adprog.report.scores import crps

MMSE, FINE = Scale(0, 30, 1, 0), Scale(-np.inf, np.inf, 1e-4, 0)


def normal(mean, sd, scale):
    return Distribution(np.reshape(mean, (-1, 1)) + np.reshape(sd, (-1, 1)) * Z, scale)


def test_a_continuous_forecast_is_the_normal_distribution():
    forecast, truth = normal([1.0, -3.0], [2.0, 0.5], FINE), np.array([0.0, -2.0])
    assert_allclose(forecast.interval(0.9), stats.norm([1, -3], [2, 0.5]).interval(0.9), atol=1e-3)
    assert_allclose(forecast.at_least(truth), stats.norm([1, -3], [2, 0.5]).sf(truth), atol=1e-4)
    assert_allclose(forecast.mean(), [1, -3], atol=1e-3)
    assert_allclose(forecast.crps(truth), crps(truth, np.array([1, -3]), np.array([2, 0.5])), 2e-3)


@pytest.mark.parametrize(
    ("score", "chance"),
    [
        (0, 1),
        (-3, 1),
        (28, stats.norm.sf(-0.25)),
        (27.2, stats.norm.sf(-0.25)),
        (30.5, 0),
        (30, stats.norm.sf(0.75)),
    ],
)
def test_the_chance_of_a_score_or_more_counts_the_score_itself(score, chance):
    forecast = normal(28.0, 2.0, MMSE)
    assert_allclose(forecast.at_least(score), chance, atol=1e-9)
    assert_allclose(forecast.at_most(np.ceil(score) - 1), 1 - chance, atol=1e-9)


def test_intervals_hold_their_level_at_a_ceiling_and_the_pit_is_uniform():
    rng = np.random.default_rng(0)
    mean, sd = rng.uniform(24, 31, 20_000), rng.uniform(1, 4, 20_000)
    forecast, truth = normal(mean, sd, MMSE), rng.normal(mean, sd).round().clip(0, 30)
    lower, upper = forecast.interval(0.95)
    assert {*lower, *upper} <= {*range(31)}
    assert ((lower <= truth) & (truth <= upper)).mean() == pytest.approx(0.95, abs=0.007)
    assert stats.kstest(forecast.pit(truth, rng), "uniform").pvalue > 0.01
    assert stats.kstest(normal(mean, sd / 1.2, MMSE).pit(truth, rng), "uniform").pvalue < 1e-6


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        (np.arange(200) % 9 / 2, "0 to 4 in steps of 0.5"),
        (np.arange(200) % 20 * 5 - 50.0, "-50 to 45 in steps of 5"),
        (np.resize([0, 0.5, 1, 2, 3], 200), "0 to 3 in steps of 0.5"),
        (np.repeat(np.arange(8.0, 14), [6, 30, 64, 64, 30, 6]), "0 to inf in steps of 1"),
        (np.exp(np.linspace(-4, 12, 200)), "0 to inf in steps of 0.001"),
        (np.arange(1.0, 200), "0 to inf in steps of 1"),
        (np.random.default_rng(0).normal(0, 1, 200), "-inf to inf in steps of 0.001"),
    ],
)
def test_a_scale_is_read_from_the_data(scores, expected):
    assert str(Scale.of(scores, None)) == expected


def test_scores_beyond_their_stated_range_are_refused():
    with pytest.raises(InputError, match="outside its range of 0 to 30"):
        Scale.of(np.array([3.0, 45.0]), (0, 30))
