"""A mixed model with patient slopes and serial correlation, conditional on the history.

It is fitted to the outcome's `Column.score`. The mean is quadratic in time, and each covariate that
is known for life has an effect on level and on slope.
"""

import warnings

import numpy as np
import pandas as pd

from adprog import mixed
from adprog.forecast.distribution import Z
from adprog.forecast.histories import Histories, Questions
from adprog.forecast.models import Setup, State

COMPONENTS = ["noise", "intercept", "slope", "intercept_slope", "serial", "range"]


def fit(people: Histories, setup: Setup) -> State:
    state = _lifelong(people)
    design = _design(state, people, people.owner, people.times)
    terms = [f"x{number}" for number in range(2, design.shape[1])]
    table = pd.DataFrame(design[:, 1:], columns=["years", *terms])
    table = table.assign(score=setup.scores(people.values)[:, 0], patient_id=people.owner)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is collinear")  # as the levels of any measure are
        fitted = mixed.fit(f"score ~ {'+'.join(terms)}", table, serial=True, slope=True, reml=True)
    return state | {
        "effects": fitted.summary()["estimate"].fillna(0).to_numpy(),
        "variances": fitted.variance_components[COMPONENTS].to_numpy(),
    }


def quantiles(state: State, questions: Questions, setup: Setup) -> np.ndarray:
    noise, level, slope, both, serial, reach = state["variances"]

    def covariance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        lines = level + both * (first + second) + slope * first * second
        return lines + serial * np.exp(-np.abs(first - second) / reach)

    seen, times = questions.histories, questions.times
    mean = _design(state, seen, questions.owner, times) @ state["effects"]
    variance = covariance(times, times) + noise
    expected = _design(state, seen, seen.owner, seen.times) @ state["effects"]
    residuals = setup.scores(seen.values)[:, 0] - expected
    known = np.flatnonzero(~np.isnan(residuals))
    for new, old in mixed.batches(questions.owner, seen.owner[known]):
        at = seen.times[known[old], None]
        shared = covariance(at, times[new][:, None])
        gain = np.linalg.solve(covariance(at, at.mT) + noise * np.eye(at.shape[1]), shared)
        mean[new] += (gain * residuals[known[old], None]).sum(1)
        variance[new] -= (gain * shared).sum(1)
    return setup.columns[0].value(mean[:, None] + np.sqrt(variance.clip(0))[:, None] * Z)


def _lifelong(people: Histories) -> State:
    """The covariates that any one visit gives for all time: fixed ones, and those like age."""
    values = pd.DataFrame(people.values)
    times = values.notna().mul(people.times, axis=0).where(values.notna())
    moved, passed = (x - x.groupby(people.owner).transform("mean") for x in (values, times))
    drift = ((moved * passed).sum() / (passed**2).sum()).fillna(0)
    chosen = ((moved - drift * passed).var() < 0.01 * values.var()) & (values.columns > 0)
    return {
        "columns": np.flatnonzero(chosen),
        "drift": drift[chosen].to_numpy(),
        "centre": (values - drift * times).mean()[chosen].to_numpy(),
        "spread": values.std()[chosen].to_numpy(),
    }


def _design(state: State, seen: Histories, owner: np.ndarray, times: np.ndarray) -> np.ndarray:
    at_zero = seen.values[:, state["columns"]] - state["drift"] * seen.times[:, None]
    each = pd.DataFrame((at_zero - state["centre"]) / state["spread"]).groupby(seen.owner).mean()
    covariates = each.fillna(0).to_numpy()[owner]
    powers = np.vander(times, 3, increasing=True)
    return np.hstack([powers, covariates, covariates * times[:, None]])
