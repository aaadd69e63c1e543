"""The paper's nine models under each protocol, and the variations that test them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from adprog.mixed import Result, fit
from adprog.mixed.gelir.sample import TESTS, complete_cases
from adprog.privacy import FEWEST

MEANS = ("linear", "quadratic", "cubic", "spline")
MODELS: dict[str, dict[str, Any]] = {
    **{mean: {"mean": mean} for mean in MEANS},
    **{f"{mean}, serial": {"mean": mean, "serial": True} for mean in MEANS},
    "random spline": {"mean": "spline", "patient_spline": True},
}
KNOTS = 20
WAVE_PERIOD, WAVE_HEIGHT = 10, 0.25  # in years, and in sds of the outcome
COVARIATES = {
    "published": ["sex", "dxchange", "apoe4", *TESTS, "baseline_diagnosis", "education_band"],
    "corrected": [
        "entry_age", "sex", "apoe4", *(f"entry_{name}" for name in TESTS), "baseline_diagnosis",
        "education",
    ],
}  # fmt: skip


@dataclass(frozen=True)
class Analysis:
    """What the nine models of one outcome and protocol share."""

    rows: pd.DataFrame
    outcome: str
    terms: list[str]
    time: str = "age"
    slope: bool = False
    knots: Any = KNOTS
    logged: bool = False

    @classmethod
    def of(cls, prepared: pd.DataFrame, outcome: str, protocol: str) -> Self:
        rows, terms = complete_cases(prepared, outcome, COVARIATES[protocol])
        if protocol == "published":
            return cls(rows, outcome, terms)
        # Groups decline at different rates and leave at different times, so each has its slope.
        by_group = ["years:baseline_diagnosis"] * ("baseline_diagnosis" in terms)
        return cls(rows, outcome, [*terms, "years", *by_group], time="years", slope=True)

    def fit(self, model: str) -> Result:
        outcome = f"np.log({self.outcome})" if self.logged else self.outcome
        formula = f"{outcome} ~ {' + '.join(['1', *self.terms])}"
        shared = {"group": "person", "time": self.time, "slope": self.slope, "knots": self.knots}
        return fit(formula, self.rows, **shared, **MODELS[model])

    def times(self) -> np.ndarray:
        """Where curves are drawn: over the times that five people reach, to hide the extremes."""
        times = self.rows.groupby("person")[self.time]
        first, last = times.min().nsmallest(FEWEST).max(), times.max().nlargest(FEWEST).min()
        return np.linspace(np.ceil(10 * first) / 10, np.floor(10 * last) / 10, 101)

    def by_age_band(self) -> Self:
        """With other rates for those who enter below or above the paper's critical window."""
        people = self.rows.drop_duplicates("person")
        bands = [
            b for b in ("younger", "older") if FEWEST <= people[b].sum() < len(people) - FEWEST
        ]
        return replace(self, terms=[*self.terms, *bands, *(f"years:{band}" for band in bands)])

    def with_and_without_wave(self) -> dict[str, Self]:
        """The wave bends the mean as no cubic can, which gives the spline something to find."""
        values, phase = self.rows[self.outcome], 2 * np.pi * self.rows[self.time] / WAVE_PERIOD
        wavy = values + WAVE_HEIGHT * values.std() * np.sin(phase)
        planted = replace(self, rows=self.rows.assign(**{self.outcome: wavy}))
        return {"as observed": self, "with a planted wave": planted}

    def variations(self) -> dict[str, tuple[Self, str]]:
        """Each is an analysis and one of the nine models."""
        times = self.rows[self.time]
        even = np.linspace(times.min(), times.max(), KNOTS + 2)[1:-1]
        choices = {f"{count} knots": count for count in (KNOTS, 5, 10, 40)}
        found = {
            f"{cohort}, {name}": (replace(each, knots=knots), "spline, serial")
            for cohort, each in self.with_and_without_wave().items()
            for name, knots in (choices | {f"{KNOTS} even knots": even}).items()
        }
        if self.time == "years":
            found["age bands"] = self.by_age_band(), "linear, serial"
        else:
            fixed = [term for term in self.terms if term not in ("dxchange", *TESTS)]
            split = replace(self, terms=[*self.terms, "entry_age"], time="years", slope=True)
            found["slope in age"] = replace(self, slope=True), "linear"
            found["slope in years"] = split, "linear"
            found["no concurrent tests"] = replace(self, terms=fixed), "linear"
        if self.outcome == "ventricles":
            rows, head_size = complete_cases(self.rows, self.outcome, ["icv"])
            if head_size:
                adjusted = replace(self, rows=rows, terms=[*self.terms, "icv"])
                found["head size"] = adjusted, "linear, serial"
            if self.rows["ventricles"].min() > 0:
                found["log volume"] = replace(self, logged=True), "spline, serial"
        return found
