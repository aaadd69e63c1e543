"""The likelihood of the covariance parameters, with its exact gradient.

Coefficients and the spline's variance are profiled out, so each patient costs one small inverse.
"""

from dataclasses import dataclass

import numpy as np

from adprog.mixed.covariance import Covariance
from adprog.mixed.smoother import Smoother


@dataclass
class Point:
    parameters: np.ndarray
    deviance: float  # minus twice the log-likelihood
    gradient: np.ndarray
    curvature: np.ndarray  # the average information (Gilmour, Thompson and Cullis 1995)
    smoother: Smoother
    spline_variance: float


class Likelihood:
    def __init__(
        self,
        basis: np.ndarray,
        coordinates: np.ndarray,
        fixed: int,
        times: np.ndarray,
        batches: list[np.ndarray],
        covariance: Covariance,
        reml: bool,
    ) -> None:
        """``basis @ coordinates`` is [fixed, spline, outcome].

        Sums over patients are taken in the orthonormal ``basis``, where neither cubed ages nor
        volumes in mm3 cost any precision.
        """
        self._coordinates, self._fixed, self._reml = coordinates, fixed, reml
        self._covariance = covariance
        self._batches = [(basis[b], covariance.pairs(times[b], times[b])) for b in batches]
        self._constant = (len(times) - fixed * reml) * np.log(2 * np.pi)

    def __call__(self, parameters: np.ndarray, spline_variance: float | None = None) -> Point:
        """With no ``spline_variance``, at the best one."""
        width, columns = self._coordinates.shape
        gram, log_determinant, kept = np.zeros((width, width)), 0.0, []
        for basis, pairs in self._batches:
            covariance, derivatives = self._covariance.between(pairs, parameters)
            log_determinant += 2 * np.log(np.linalg.cholesky(covariance).diagonal(0, 1, 2)).sum()
            inverse = np.linalg.inv(covariance)
            solved = (inverse @ basis).reshape(-1, width)
            gram += basis.reshape(-1, width).T @ solved
            kept.append((inverse, solved, derivatives))

        factor = np.zeros((columns, columns))
        factor[:width] = np.linalg.qr(np.linalg.cholesky(gram).T @ self._coordinates, mode="r")
        smoother = Smoother(factor, self._fixed, self._reml)
        variance = smoother.optima[0] if spline_variance is None else spline_variance
        estimates, root = smoother.coefficients(variance)
        residual = self._coordinates @ np.r_[-estimates, 1]
        shared = self._coordinates[:, :-1] @ smoother.integrated(variance, root)
        directions = np.column_stack([shared, residual])

        # Each derivative of the deviance is tr((inverse - weighted @ weighted.T) @ derivative).
        count = len(parameters)
        gradient, curvature = np.zeros(count), np.zeros((count, count))
        for inverse, solved, derivatives in kept:
            weighted = (solved @ directions).reshape(*inverse.shape[:2], -1)
            gradient += derivatives.reshape(count, -1) @ (inverse - weighted @ weighted.mT).ravel()
            moved = np.einsum("kpij,pj->pik", derivatives, weighted[..., -1])
            curvature += moved.reshape(-1, count).T @ (inverse @ moved).reshape(-1, count)
        deviance = self._constant + log_determinant + float(smoother.deviance(variance))
        return Point(parameters, deviance, gradient, curvature, smoother, variance)
