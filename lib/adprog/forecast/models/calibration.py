"""Conformal calibration by horizon: each tail is stretched until held-out people fit it."""

import numpy as np
from scipy.special import ndtri

from adprog.forecast.distribution import Distribution, Z, resample
from adprog.forecast.histories import Questions

BANDS = 5
TAILS = np.array([0.025, 0.975])


def stretches(
    forecast: Distribution, held_out: Questions, people: int, rng: np.random.Generator
) -> np.ndarray:
    """(3, bands): a horizon, and the factors for the lower and upper tail's normal scores there."""
    surprise = ndtri(forecast.pit(held_out.answers[:, 0], rng).clip(1e-6, 1 - 1e-6))
    horizons = held_out.horizons()
    bands = np.array_split(horizons.argsort(), BANDS)
    # A few people's extremes understate everybody's, so their tails are read further out.
    tails = TAILS + np.array([-1, 1]) * min(0.25 / (people + 1), 0.02)
    factors = np.array([np.quantile(surprise[band], tails) / ndtri(TAILS) for band in bands])
    return np.vstack([[np.median(horizons[band]) for band in bands], factors.T.clip(0.5, 2)])


def stretched(quantiles: np.ndarray, horizons: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The median stays where it is."""
    lower, upper = (np.interp(horizons, table[0], factors)[:, None] for factors in table[1:])
    return resample(quantiles, Z, Z * np.where(Z < 0, lower, upper))
