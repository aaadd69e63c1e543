"""A fitted mixed model."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from adprog.errors import InputError
from adprog.mixed.batches import batches
from adprog.mixed.covariance import Covariance
from adprog.mixed.design import Design, truncated_cubes
from adprog.mixed.likelihood import Point

BAND_DRAWS = 10_000
ROWS_AT_ONCE = 200_000


@dataclass(repr=False)
class Result:
    """Intervals are normal, and take the fitted variances as known.

    Attributes
    ----------
    log_likelihood, aic, bic
        BIC counts visits.
    n_parameters
        Coefficients and variance components. The whole spline counts as one variance.
    effective_df
        Of the population mean: the coefficients, plus what the penalty leaves of the spline.
    n_visits, n_patients, n_dropped
        Those fitted, and the visits left out for a missing value.
    knots
        In units of time. Empty without a spline.
    variance_components
        Variances in the data's units, the covariance ``intercept_slope``, and the ``range``.
    """

    _design: Design
    _covariance: Covariance
    _best: Point
    _estimable: list[int]
    knots: np.ndarray
    _has_spline: bool
    reml: bool
    n_dropped: int

    def __post_init__(self) -> None:
        design, best = self._design, self._best
        self._estimates, self._root = best.smoother.coefficients(best.spline_variance)
        components = self._covariance.components(best.parameters)
        if self._has_spline:
            components["spline"] = best.spline_variance
        self.variance_components = pd.Series(components)
        self.n_visits, self.n_patients = len(design.times), design.visits[design.group].nunique()
        fixed = len(self._estimable)
        self.n_parameters = fixed + len(components)
        self.effective_df = fixed + best.smoother.spline_df(best.spline_variance)
        self.log_likelihood = -best.deviance / 2
        self.aic = best.deviance + 2 * self.n_parameters
        self.bic = best.deviance + np.log(self.n_visits - fixed * self.reml) * self.n_parameters

    def __repr__(self) -> str:
        return (
            f"Mixed model by {'REML' if self.reml else 'ML'}: {self.n_visits} visits of "
            f"{self.n_patients} patients, {self.n_dropped} left out for a missing value\n"
            f"log-likelihood {self.log_likelihood:.2f}, AIC {self.aic:.1f}, BIC {self.bic:.1f}, "
            f"{self.n_parameters} parameters, {self.effective_df:.1f} effective df in the mean\n\n"
            f"{self.summary().to_string()}\n\n{self.variance_components.to_string()}"
        )

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """A row for each coefficient. One that was left out as collinear is NaN."""
        fixed, names = len(self._estimable), pd.Index(self._design.names, name="term")
        estimate, se = self._estimates[:fixed], np.linalg.norm(self._root[:fixed], axis=1)
        table = {"estimate": estimate, "se": se, **_limits(estimate, se, level)}
        table["p_value"] = 2 * ndtr(-np.abs(estimate / se))
        return pd.DataFrame(table, self._estimable).reindex(range(len(names))).set_axis(names)

    def spline_profile(self, variances: ArrayLike) -> np.ndarray:
        """The log-likelihood at other spline variances, with the patients' covariance held."""
        deviance = self._best.smoother.deviance
        change = deviance(np.asarray(variances, float)) - deviance(self._best.spline_variance)
        return self.log_likelihood - change / 2

    def curve(
        self,
        times: ArrayLike | None = None,
        at: pd.DataFrame | None = None,
        derivative: bool = False,
        level: float = 0.95,
    ) -> pd.DataFrame:
        """The population mean, or its rate of change, by time.

        It is averaged over the covariates in the rows of ``at``, by default the fitted visits.
        ``lower`` and ``upper`` hold at each time, and the simultaneous limits at all of
        ``times`` together (Ruppert, Wand and Carroll 2003, section 6.5).
        """
        design = self._design
        grid = np.linspace(design.times.min(), design.times.max(), 101) if times is None else times
        grid = np.atleast_1d(np.asarray(grid, float))
        if not (len(grid) and np.isfinite(grid).all()):
            raise InputError("times must be one or more finite numbers.")
        covariates = [name for name in design.covariates if name != design.time]
        rows = design.read(design.visits if at is None else pd.DataFrame(at), covariates)
        if not len(rows):
            raise InputError("No row of at has all of the covariates.")

        def formula_means(when: np.ndarray) -> np.ndarray:
            everybody = rows.merge(pd.Series(when, name=design.time), how="cross")
            return design.formula_columns(everybody).reshape(len(rows), len(when), -1).mean(0)

        def average(when: np.ndarray) -> np.ndarray:
            if design.time not in design.covariates:
                return self._columns(formula_means(when[:1]).repeat(len(when), 0), when)
            blocks = np.array_split(when, min(len(when), 1 + len(when) * len(rows) // ROWS_AT_ONCE))
            return self._columns(np.vstack([*map(formula_means, blocks)]), when)

        if derivative:  # by differences, which also follow time into the formula's own terms
            step = 1e-4 * self._covariance.spread
            early, late = grid - step, grid + step
            if design.time in design.covariates:  # Such terms may not exist beyond the data.
                early = early.clip(np.minimum(grid, design.times.min()), None)
                late = late.clip(None, np.maximum(grid, design.times.max()))
            columns = (average(late) - average(early)) / (late - early)[:, None]
        else:
            columns = average(grid)
        estimate, errors = columns @ self._estimates, columns @ self._root
        se = np.linalg.norm(errors, axis=1)
        pointwise = _limits(estimate, se, level)
        draws = np.random.default_rng(0).standard_normal((errors.shape[1], BAND_DRAWS))
        worst = np.abs(errors / np.where(se > 0, se, 1)[:, None] @ draws).max(0)
        margin = np.maximum(np.quantile(worst, level) * se, pointwise["upper"] - estimate)
        band = {"simultaneous_lower": estimate - margin, "simultaneous_upper": estimate + margin}
        table = {"estimate": estimate, "se": se, **pointwise, **band}
        return pd.DataFrame(table, pd.Index(grid, name=design.time))

    def predict(
        self, data: pd.DataFrame, history: pd.DataFrame | None = None, level: float = 0.95
    ) -> pd.DataFrame:
        """For each row of ``data``, the mean and sd of a new measurement, with an interval.

        A patient who has visits in ``history``, earlier or later, is predicted from them; any
        other as one of the population. A row that lacks its time or a covariate gets NaN.
        """
        design, parameters, data = self._design, self._best.parameters, pd.DataFrame(data)
        needed = [design.time, *design.covariates]
        targets = design.read(data, needed)
        times = targets[design.time].to_numpy()
        columns = self._columns(design.formula_columns(targets), times)
        alone = self._covariance.pairs(times[:, None], times[:, None])
        variance = self._covariance.between(alone, parameters)[0].ravel()
        mean = columns @ self._estimates

        if history is not None:
            history = pd.DataFrame(history)
            whose = design.read(data, [design.group])[design.group].reindex(targets.index)
            patients, known = pd.factorize(whose, use_na_sentinel=False)
            seen = design.read(history, [design.group, *design.outcomes, *needed])
            if lost := len(design.read(history, design.outcomes)) - len(seen):
                message = f"{lost} visits in history lack a needed value, and are left out."
                warnings.warn(message, stacklevel=2)
            if len(seen) and _is_numbers(seen[design.group]) != _is_numbers(whose):
                raise InputError(
                    f"{design.group} holds numbers in one table and text in the other."
                )
            seen = seen[seen[design.group].isin(known)]
            seen_at = seen[design.time].to_numpy()
            seen_columns = self._columns(design.formula_columns(seen), seen_at)
            residuals = design.outcome_of(seen) - seen_columns @ self._estimates
            for new, old in batches(patients, known.get_indexer(seen[design.group])):
                own = self._covariance.pairs(seen_at[old], seen_at[old])
                across = self._covariance.pairs(seen_at[old], times[new])
                shared = self._covariance.between(across, parameters, same=False)[0]
                gain = np.linalg.solve(self._covariance.between(own, parameters)[0], shared)
                mean[new] += (gain * residuals[old][..., None]).sum(1)
                variance[new] -= (gain * shared).sum(1)
                columns[new] -= gain.mT @ seen_columns[old]

        sd = np.sqrt(variance + np.square(columns @ self._root).sum(1))
        table = pd.DataFrame({"mean": mean, "sd": sd, **_limits(mean, sd, level)}, targets.index)
        return table.reindex(range(len(data))).set_axis(data.index)

    def _columns(self, formula_columns: np.ndarray, times: np.ndarray) -> np.ndarray:
        fixed = self._design.with_time(formula_columns, times)[:, self._estimable]
        return np.hstack([fixed, truncated_cubes(times, self.knots)]) if self._has_spline else fixed


def _limits(centre: np.ndarray, sd: np.ndarray, level: float) -> dict[str, np.ndarray]:
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level}.")
    margin = ndtri((1 + level) / 2) * sd
    return {"lower": centre - margin, "upper": centre + margin}


def _is_numbers(ids: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(np.asarray(ids))
