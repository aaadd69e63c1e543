"""A rival from the textbook: a line for each person, given their input visits."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from statsmodels.regression.mixed_linear_model import MixedLM
from statsmodels.tools.sm_exceptions import ConvergenceWarning

from adprog.forecast.experiment import Experiment
from adprog.forecast.grid import BACKWARD, FORWARD, HALF_VISITS

LINE = np.column_stack([np.ones_like(HALF_VISITS), HALF_VISITS])


def predict_random_slopes(experiment: Experiment, fold: int) -> Iterator[pd.DataFrame]:
    """Stored rows for held-out people, forward and backward, from GNOVA's training visits.

    A fit that does not converge gives no rows, and the notebook counts the folds that are left.
    """
    features, roles = experiment.features, experiment.roles[fold]
    trained_on = features.whole_scores[roles == "train"]
    person, slot = np.nonzero(~np.isnan(trained_on))
    with warnings.catch_warnings():
        # statsmodels warns at each optimiser that it gives up for the next.
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = MixedLM(trained_on[person, slot], LINE[2 * slot], person, exog_re=LINE[2 * slot])
        fitted = model.fit()
    if not fitted.converged:
        return
    mean = LINE @ fitted.fe_params
    covariance = LINE @ fitted.cov_re @ LINE.T + fitted.scale * np.eye(len(LINE))

    people = np.flatnonzero(roles == "test")
    for inputs in (FORWARD, BACKWARD):
        given = np.where(np.isin(HALF_VISITS, inputs), features.scores[people], np.nan)
        centre, sd = conditional(mean, covariance, given)
        rows = experiment.prediction_rows(fold, inputs, people, mean=centre, sd=sd)
        yield rows.assign(variant="random_slopes", repeat=0, statics="none")


def conditional(
    mean: np.ndarray, covariance: np.ndarray, given: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Mean and sd of a Gaussian vector, given the values in each row that are not NaN."""
    centre, variance = np.empty_like(given), np.empty_like(given)
    for seen in np.unique(~np.isnan(given), axis=0):
        rows = (np.isnan(given) != seen).all(1)
        gain = np.linalg.solve(covariance[np.ix_(seen, seen)], covariance[seen])
        centre[rows] = mean + (given[rows] - mean)[:, seen] @ gain
        variance[rows] = covariance.diagonal() - (gain * covariance[seen]).sum(0)
    return centre, np.sqrt(variance.clip(min=0))
