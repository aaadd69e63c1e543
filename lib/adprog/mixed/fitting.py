"""Fits a mixed model."""

import warnings
from collections.abc import Sequence
from functools import partial, reduce
from typing import Literal

import numpy as np
import pandas as pd
import patsy
import scipy.linalg
from threadpoolctl import ThreadpoolController

from adprog.errors import ConvergenceError, InputError
from adprog.mixed.batches import batches
from adprog.mixed.covariance import LEAST_NOISE, Covariance
from adprog.mixed.design import DEGREES, Design, place_knots, truncated_cubes
from adprog.mixed.likelihood import Likelihood, Point
from adprog.mixed.newton import descend
from adprog.mixed.result import Result

Mean = Literal["linear", "quadratic", "cubic", "spline"]
FEW_VISITS = 3000  # With fewer, rival optima are common and further starts are cheap.
TIE = 1e-5  # in deviance
COLLINEAR = 1e-10  # of a column's length, left once the earlier columns are taken out


# On such small matrices, more threads only wait for each other, and a fit takes twice as long.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def fit(
    formula: str,
    data: pd.DataFrame,
    *,
    group: str = "patient_id",
    time: str = "years",
    mean: Mean = "linear",
    serial: bool = False,
    knots: int | Sequence[float] = 20,
    slope: bool = False,
    patient_spline: bool = False,
    reml: bool = False,
) -> Result:
    """Fit outcome = f(time) + covariates + patient effects + error (Gelir et al. 2025).

    Parameters
    ----------
    formula
        The outcome and covariates, as in statsmodels: ``"np.log(ventricles) ~ sex + C(apoe4)"``.
        ``mean`` adds the terms in time.
    data
        A row a visit, in any order. A visit that lacks a value which the model needs is left out.
    group, time
        The columns that name the patient and give the time of the visit.
    mean
        The form of f. A spline is a cubic plus a penalised term (t - knot)^3 beyond each knot.
    serial
        Whether part of the error has correlation exp(-|gap| / range) within a patient.
    knots
        A count, spread over the quantiles of the distinct times, or a list of times.
    slope, patient_spline
        Give each patient a slope in time, or penalised terms at the knots, beside their intercept.
    reml
        Maximise the restricted likelihood. Fits with different fixed effects then do not compare.

    Raises
    ------
    InputError
        If the data or an argument cannot be used.
    ConvergenceError
        If no maximum is found.
    """
    if mean not in DEGREES:
        raise InputError(f"mean must be one of {', '.join(DEGREES)}, not {mean!r}.")
    # Two frames up, past the decorator.
    caller = patsy.EvalEnvironment.capture(2).with_outer_namespace({"np": np})
    data = pd.DataFrame(data)
    design = Design(formula, data, group, time, DEGREES[mean], caller.namespace)
    times, none = design.times, np.empty(0)
    placed = place_knots(times, knots) if mean == "spline" or patient_spline else none
    mean_knots = placed if mean == "spline" else none

    columns = np.column_stack([design.fixed, truncated_cubes(times, mean_knots), design.outcome])
    basis, coordinates = scipy.linalg.qr(columns, mode="economic", check_finite=False)
    estimable = _estimable(design, coordinates)
    coordinates = coordinates[:, [*estimable, *range(len(design.names), columns.shape[1])]]

    patients = pd.factorize(design.visits[group])[0]
    straight, _ = np.linalg.qr(coordinates[:, : len(estimable)])
    residuals = design.outcome - basis @ (straight @ (coordinates[:, -1] @ straight))
    within, between = _rough_variances(residuals, patients, design)
    covariance = Covariance(
        times, within, between, serial, slope, placed if patient_spline else none
    )
    rows = [each for (each,) in batches(patients)]
    likelihood = Likelihood(basis, coordinates, len(estimable), times, rows, covariance, reml)
    best = _maximise(likelihood, covariance, len(times))
    dropped = len(data) - len(times)
    return Result(design, covariance, best, estimable, placed, mean == "spline", reml, dropped)


def _estimable(design: Design, coordinates: np.ndarray) -> list[int]:
    """The fixed columns that are not combinations of earlier ones."""
    if len(design.times) <= len(design.names):
        raise InputError(f"{len(design.times)} visits cannot fit {len(design.names)} coefficients.")
    kept = [*range(len(design.names))]
    while True:
        columns = coordinates[:, kept]
        new = np.abs(np.linalg.qr(columns).R.diagonal())
        collinear = new <= COLLINEAR * np.linalg.norm(columns, axis=0)
        if not collinear.any():
            return kept
        name = design.names[kept.pop(collinear.argmax())]
        if name in design.powers:
            raise InputError(
                f"{design.time} varies too little, for its size, to fit {name}. Count it from a "
                "nearer origin, or try a simpler mean."
            )
        warnings.warn(f"{name} is collinear with earlier terms, and is left out.", stacklevel=4)


def _rough_variances(
    residuals: np.ndarray, patients: np.ndarray, design: Design
) -> tuple[float, float]:
    """Of least-squares residuals, within patients and between them."""
    visits = np.bincount(patients)
    if len(visits) < 2 or visits.max() < 2:
        raise InputError(f"{design.group} must name several patients, and one with two visits.")
    means = np.bincount(patients, residuals) / visits
    within = np.square(residuals - means[patients]).sum() / (len(patients) - len(visits))
    if within <= COLLINEAR**2 * np.square(design.outcome).mean():
        raise InputError("The outcome does not vary within patients, beyond the fixed effects.")
    return within, max(means.var(), within / 10)


def _maximise(likelihood: Likelihood, covariance: Covariance, visits: int) -> Point:
    def best_from(starts: list[np.ndarray], *found: Point) -> Point:
        reached = (descend(likelihood, start, covariance.bounds) for start in starts)
        # The first wins a tie, which keeps the plainer of two equal fits.
        return reduce(lambda a, b: b if b.deviance < a.deviance - TIE else a, [*found, *reached])

    # A slope and a long range can stand in for each other in a cohort of any size.
    has_rivals = visits < FEW_VISITS or {"serial", "angle"} <= {*covariance.names}
    best = best_from(covariance.starts()[: None if has_rivals else 1])
    if "serial" in covariance.names:
        # A range far below every gap has no effect, and its variance is noise by another name.
        plainer = likelihood(covariance.all_noise(best.parameters))
        best = plainer if plainer.deviance < best.deviance + TIE else best
    best = best_from(covariance.equivalents(best.parameters), best)
    # Another optimum of the spline's variance might win once the other variances adapt to it.
    for variance in best.smoother.optima[1:]:
        held = partial(likelihood, spline_variance=variance)
        rival = descend(held, best.parameters, covariance.bounds)
        if rival.deviance < best.deviance:
            best = best_from([rival.parameters])
    if best.parameters[0] * best.gradient[0] > 0.1 and best.parameters[0] < 2 * LEAST_NOISE:
        raise ConvergenceError(
            "The likelihood rises without limit as the noise vanishes. Is a visit there twice?"
        )
    return best
