"""When the people of the synthetic cohort are seen, and what a visit fails to record.

Arrays have shape (people, times); parameters are sections of ``generator.yaml``.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

DAYS_A_YEAR = 365.25
# Eligibility asks for visits at baseline and month 12, and for a third, which may be month 6.
REQUIRED_YEARS = (0, 1)
MONTH_6 = 0.5


def _schedule(visits: dict[str, Any]) -> np.ndarray:
    return np.array(list(visits["attendance"]), dtype=float)


def visit_times(
    rng: Generator, patients: int, visits: dict[str, Any]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the scheduled years, shape (times,), and everybody's real ones, in whole days."""
    scheduled, delay = _schedule(visits), visits["delay_days"]
    late = rng.normal(delay["mean"], delay["sd"], (patients, len(scheduled)))
    days = np.rint(scheduled * DAYS_A_YEAR + late.clip(-delay["limit"], delay["limit"]))
    days[:, 0] = 0
    return scheduled, days / DAYS_A_YEAR


def retention(scheduled: np.ndarray, severity: np.ndarray, dropout: dict[str, Any]) -> np.ndarray:
    """Return the chance of being still in the study, given the course of severity so far."""
    ends = scheduled[1:]
    excess = severity[:, 1:] - dropout["reference_severity"]
    hazard = np.take(dropout["unrelated"], np.ceil(ends).astype(int) - 1)
    hazard = hazard + dropout["illness"] * np.exp(dropout["per_severity"] * excess)
    at_risk = np.diff(scheduled) * (ends > max(REQUIRED_YEARS))
    return np.exp(-np.pad(hazard * at_risk, [(0, 0), (1, 0)]).cumsum(axis=1))


def attendance(
    rng: Generator,
    group: np.ndarray,
    severity: np.ndarray,
    visits: dict[str, Any],
    dropout: dict[str, Any],
) -> np.ndarray:
    """Return which visits take place: people leave for good, and those who stay skip some."""
    scheduled = _schedule(visits)
    stays = rng.random((len(group), 1)) < retention(scheduled, severity, dropout)
    comes = rng.random(stays.shape) < np.array(list(visits["attendance"].values())).T[group]
    seen = stays & comes
    seen[:, scheduled == MONTH_6] |= seen.sum(axis=1, keepdims=True) <= len(REQUIRED_YEARS)
    return seen


def missing_cells(
    rng: Generator, patients: int, scheduled: np.ndarray, missing: dict[str, Any]
) -> dict[str, np.ndarray]:
    """Return, for each column that can be empty, where it is."""
    shape = (patients, len(scheduled))
    lost = {name: rng.random(shape) < chance for name, chance in missing["cells"].items()}
    lost["diagnosis"][:, 0] = False
    for outcome in ("cdrsb", "mmse"):
        lost[outcome][:, np.isin(scheduled, REQUIRED_YEARS)] = False
    lost["ravlt_immediate"] = lost["ravlt_learning"] = rng.random(shape) < missing["ravlt"]
    never_scanned = rng.random((patients, 1)) < missing["never_scanned"]
    lost["ventricles"] = lost["icv"] = never_scanned | (rng.random(shape) < missing["scan"])
    return lost
