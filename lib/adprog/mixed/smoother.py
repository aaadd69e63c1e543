"""What all patients share, the fixed effects and the spline, once their covariance is known.

It needs only the triangular factor of the whitened columns [fixed, spline, outcome]. Two small
SVDs of that give the likelihood at every spline variance at once, so the best is found by
looking at all of them. A local search would often stop at zero, which is nearly always a
local maximum of the ML likelihood.
"""

from functools import cached_property

import numpy as np
from scipy.optimize import brentq


class Smoother:
    def __init__(self, factor: np.ndarray, fixed: int, reml: bool) -> None:
        self._factor, self._fixed, self._reml = factor, fixed, reml
        # The spline after the fixed effects have had their share, and before.
        left, self._gains, self._axes = np.linalg.svd(factor[fixed:-1, fixed:-1])
        self._signal = factor[fixed:-1, -1] @ left
        _, self._whole_gains, self._whole_axes = np.linalg.svd(factor[:, fixed:-1])
        self._charged = np.square(self._gains if reml else self._whole_gains)

    def deviance(self, variance: np.ndarray | float) -> np.ndarray:
        """Minus twice the log-likelihood, apart from the patients' own determinants."""
        each = np.asarray(variance)[..., None]
        misfit = self._signal**2 / (1 + each * self._gains**2)
        known = np.log(np.square(self._factor.diagonal()[: self._fixed])).sum() * self._reml
        return (misfit + np.log1p(each * self._charged)).sum(-1) + self._factor[-1, -1] ** 2 + known

    def _steepness(self, log_variance: np.ndarray | float) -> np.ndarray:
        each = np.exp(log_variance)[..., None]
        gained = self._signal * self._gains / (1 + each * self._gains**2)
        return (self._charged / (1 + each * self._charged) - gained**2).sum(-1)

    @cached_property
    def optima(self) -> list[float]:
        """The spline variance at each local maximum of the likelihood, best first."""
        if not self._charged.any():
            return [0.0]
        grid = np.arange(-12, 50, 0.2) - np.log(self._charged.max())
        falling = self._steepness(grid) < 0
        turns = np.flatnonzero(falling[:-1] & ~falling[1:])
        found = [np.exp(brentq(self._steepness, *grid[turn : turn + 2])) for turn in turns]
        return sorted(found if falling[0] and found else [0.0, *found], key=self.deviance)

    def coefficients(self, variance: float) -> tuple[np.ndarray, np.ndarray]:
        """Estimates of [fixed, spline], and a root of their errors' covariance (root @ root.T)."""
        fixed, factor = self._fixed, self._factor
        sds = np.sqrt(variance / (1 + variance * self._gains**2))
        root = np.zeros_like(factor[:-1, :-1])
        root[fixed:, fixed:] = self._axes.T * sds
        root[:fixed, :fixed] = np.linalg.inv(factor[:fixed, :fixed])
        root[:fixed, fixed:] = -root[:fixed, :fixed] @ (factor[:fixed, :-1] @ root[:, fixed:])
        return root @ np.r_[factor[:fixed, -1], sds * self._gains * self._signal], root

    def integrated(self, variance: float, root: np.ndarray) -> np.ndarray:
        """Like ``root``, for what the likelihood integrates out: under ML, the spline alone."""
        if self._reml:
            return root
        spline = self._whole_axes.T * np.sqrt(variance / (1 + variance * self._charged))
        return np.vstack([np.zeros((self._fixed, len(spline))), spline])

    def spline_df(self, variance: float) -> float:
        return (1 - 1 / (1 + variance * self._gains**2)).sum()
