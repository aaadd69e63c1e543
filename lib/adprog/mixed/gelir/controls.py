"""Cohorts in which the answer is known, for the paper's claims about curvature."""

from dataclasses import replace

import numpy as np
import pandas as pd

from adprog.cohort.generator import load_parameters, simulate
from adprog.mixed import Result
from adprog.mixed.gelir.models import MEANS, Analysis
from adprog.mixed.gelir.results import skipping_failures
from adprog.mixed.gelir.sample import prepare, worsening

PEAK_AGE, OLD_AGE = 76, 90


def spline_profiles(analysis: Analysis) -> pd.DataFrame:
    """The likelihood along the spline's variance, as observed and with a wave added to the mean."""
    variances = analysis.rows[analysis.outcome].var() * np.logspace(-14, 0, 141)
    parts = []
    for cohort, each in analysis.with_and_without_wave().items():
        with skipping_failures(cohort):
            spline, cubic = each.fit("spline, serial"), each.fit("cubic, serial")
            profile = {
                "cohort": cohort,
                "variance": variances,
                "above_zero": spline.spline_profile(variances) - spline.spline_profile(0),
                "fitted_variance": spline.variance_components["spline"],
                "above_cubic": spline.log_likelihood - cubic.log_likelihood,
                "spline_df": spline.effective_df - cubic.effective_df,
            }
            parts.append(pd.DataFrame(profile))
    return pd.concat(parts) if parts else pd.DataFrame()


def linear_cohorts(analysis: Analysis, count: int, seed: int) -> pd.DataFrame:
    """What the serial models find where the mean is exactly linear in age.

    Each cohort is the linear fit plus every person's own residuals, under a random sign. That
    keeps the visits, the covariates and the true covariance, whatever its form.
    """
    rows, outcome = analysis.rows, analysis.outcome
    line = analysis.fit("linear").predict(rows)["mean"]
    rng, found = np.random.default_rng([seed, 1]), []
    for number in range(count):
        signs = rng.choice([-1, 1], rows["person"].max() + 1)[rows["person"]]
        each = replace(
            analysis, rows=rows.assign(**{outcome: line + signs * (rows[outcome] - line)})
        )
        with skipping_failures(f"linear cohort {number}"):
            fits = {mean: each.fit(f"{mean}, serial") for mean in MEANS}
            slope = fits["linear"].summary().loc["age", "estimate"]
            winner = min(fits, key=lambda mean: fits[mean].aic)
            found.append({"winner": winner, **_peak(analysis, fits["spline"], slope)})
    return pd.DataFrame(found)


def resampled_peaks(analysis: Analysis, count: int, seed: int) -> pd.DataFrame:
    """The age of fastest worsening, in bootstrap samples of people."""
    people = analysis.rows["person"].drop_duplicates()
    rng, found = np.random.default_rng([seed, 2]), []
    for number in range(count):
        drawn = pd.DataFrame({"person": rng.choice(people, len(people))}).reset_index(names="draw")
        rows = analysis.rows.merge(drawn, on="person").assign(person=pd.col("draw"))
        with skipping_failures(f"resample {number}"):
            found.append(_peak(analysis, replace(analysis, rows=rows).fit("spline, serial")))
    return pd.DataFrame(found, columns=["peak_age", "peak_inside"])


def _peak(analysis: Analysis, spline: Result, slope: float = np.nan) -> dict[str, object]:
    """Where worsening is fastest, and whether each band there excludes the linear ``slope``."""
    sign, rates = worsening(analysis.outcome), spline.curve(analysis.times(), derivative=True)
    peak = rates.loc[(sign * rates["estimate"]).idxmax()]
    inside, excess = rates.index[0] < peak.name < rates.index[-1], sign * (peak["estimate"] - slope)
    margins = {"pointwise": peak["upper"], "simultaneous": peak["simultaneous_upper"]}
    beyond = {name: inside and excess > upper - peak["estimate"] for name, upper in margins.items()}
    return {"peak_age": peak.name, "peak_inside": inside, **beyond}


def slowing_by_dropout(patients: int, pairs: int, seed: int) -> pd.DataFrame:
    """How much ADAS13 slows in old age, in the same people under two kinds of follow-up."""
    attendance = load_parameters()["visits"]["attendance"]
    alike = {year: [chances[0]] * len(chances) for year, chances in attendance.items()}
    at_random = {"dropout": {"per_severity": 0}, "visits": {"attendance": alike}}
    found = []
    for pair in range(pairs):
        for dropout, parameters in {"informative": {}, "random": at_random}.items():
            rows = prepare(simulate(patients, seed + 1 + pair, parameters))
            with skipping_failures(f"dropout pair {pair}"):
                cubic = Analysis.of(rows, "adas13", "published").fit("cubic, serial")
                peak, old = cubic.curve([PEAK_AGE, OLD_AGE], derivative=True)["estimate"]
                banded = (
                    Analysis.of(rows, "adas13", "corrected").by_age_band().fit("linear, serial")
                )
                older = banded.summary()["estimate"].get("years:older", np.nan)
                found.append((pair, dropout, peak - old, -older))
    return pd.DataFrame(found, columns=["pair", "dropout", "published", "corrected"])
