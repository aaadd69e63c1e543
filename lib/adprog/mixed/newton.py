"""Newton's method within bounds. With the information at hand it needs a few steps, not dozens."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.optimize import lsq_linear

from adprog.errors import ConvergenceError
from adprog.mixed.likelihood import Point

MOST_STEPS = 200
LONGEST_STEP = 2.0
SIDESTEPS, STIFFNESS = 3, 1e4
# What one more step may still promise, in deviance: to stop, and to count as converged at all.
SETTLED, CONVERGED = 1e-7, 1e-3


def descend(
    evaluate: Callable[[np.ndarray], Point], start: np.ndarray, bounds: np.ndarray
) -> Point:
    point, reach = evaluate(start), LONGEST_STEP
    curvature = point.curvature
    for _ in range(MOST_STEPS):
        step, promised = _best_step(point, curvature, bounds, reach)
        if promised < SETTLED:
            break
        gained = -np.inf
        with suppress(np.linalg.LinAlgError):  # A step too far can make the covariance singular.
            trial = evaluate((point.parameters + step).clip(*bounds))
            for _ in range(SIDESTEPS):
                if point.deviance - trial.deviance > promised / 4:
                    break
                # A straight step leaves a curved valley, such as that between an intercept and
                # a long range. So go back down to it, across the step.
                stiff = trial.curvature + np.outer(step, step) / (step @ step) * STIFFNESS
                across, expected = _best_step(trial, stiff, bounds, reach)
                if trial.deviance - 1.5 * expected > point.deviance:
                    break
                trial = evaluate((trial.parameters + across).clip(*bounds))
            gained = point.deviance - trial.deviance
        if gained > 0:
            step, change = trial.parameters - point.parameters, trial.gradient - point.gradient
            point = trial
            curvature = _corrected(point.curvature, step, change) if gained < 1 else point.curvature
        reach = min(2 * reach, LONGEST_STEP) if gained > promised / 4 else np.abs(step).max() / 3
    if not _best_step(point, curvature, bounds, LONGEST_STEP)[1] < CONVERGED:
        raise ConvergenceError(
            "The likelihood was still rising when the search ended. Try a model with fewer parts."
        )
    return point


def _best_step(
    point: Point, curvature: np.ndarray, bounds: np.ndarray, reach: float
) -> tuple[np.ndarray, float]:
    """The minimum of the quadratic model within ``reach``, and how far down it lies."""
    # The ridge leaves a parameter that has no effect where it is.
    root = np.linalg.cholesky(curvature + np.diag(1e-8 + 1e-10 * curvature.diagonal())).T
    limits = (bounds - point.parameters).clip(-reach, reach)
    step = lsq_linear(root, -np.linalg.solve(root.T, point.gradient), limits, "bvls").x
    return step, -point.gradient @ step - np.square(root @ step).sum() / 2


def _corrected(curvature: np.ndarray, step: np.ndarray, change: np.ndarray) -> np.ndarray:
    """One BFGS update, for what the average information misses near a boundary or in few data."""
    expected = curvature @ step
    if min(step @ change, step @ expected) <= 1e-12:
        return curvature
    seen = np.outer(change, change) / (step @ change)
    return curvature + seen - np.outer(expected, expected) / (step @ expected)
