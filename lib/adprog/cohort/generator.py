"""A synthetic ADNI-like cohort, in which one latent severity per person drives every measure.

Everybody is simulated at every scheduled time, in arrays of shape (people, times), and the visits
that took place are picked last. No parameter changes how many random numbers are drawn, so with
one seed a control cohort holds the same people as the cohort it is compared with.
"""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
import yaml
from numpy.random import Generator
from scipy.integrate import cumulative_trapezoid
from scipy.special import ndtr, ndtri

from adprog.cohort import follow_up
from adprog.errors import InputError

Parameters = dict[str, Any]
Columns = dict[str, np.ndarray]

COURSES = np.array(["stable", "steady", "abrupt"], dtype=object)
DIAGNOSES = np.array(["CN", "MCI", "Dementia"], dtype=object)
NOISE_FREE = ("cdrsb", "mmse", "adas13", "ventricles")
TRUTH = ("course", "severity", *(f"true_{name}" for name in NOISE_FREE))


def load_parameters(changes: Mapping[str, Any] | None = None) -> Parameters:
    """Return a fresh copy of ``generator.yaml``, with any nested `changes` applied.

    Examples
    --------
    >>> load_parameters({"dropout": {"per_severity": 0}})["dropout"]["per_severity"]
    0
    """
    text = files("adprog.cohort").joinpath("generator.yaml").read_text(encoding="utf-8")
    return _changed(yaml.safe_load(text), changes or {})


def _changed(parameters: Parameters, changes: Mapping[str, Any], path: str = "") -> Parameters:
    for key, value in changes.items():
        # A misspelt key would otherwise give a control cohort that controls for nothing.
        if key not in parameters:
            raise InputError(f"The cohort generator has no parameter '{path}{key}'.")
        if isinstance(parameters[key], dict):
            if not isinstance(value, Mapping):
                raise InputError(f"'{path}{key}' takes a mapping of {list(parameters[key])}.")
            value = _changed(parameters[key], value, f"{path}{key}.")
        parameters[key] = value
    return parameters


def simulate(
    patients: int = 1727, seed: int = 0, parameters: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """Simulate a cohort in which everybody meets the GNOVA paper's rule of eligibility.

    Parameters
    ----------
    patients
        Number of people.
    seed
        The same seed, size and parameters give the same cohort.
    parameters
        Values that replace those of ``generator.yaml``: all of them, or only those to change, as
        in ``{"dropout": {"per_severity": 0}}``.

    Returns
    -------
    pandas.DataFrame
        Tidy visits in order of person and time, followed by the columns of `TRUTH`: the course,
        the latent severity, and four outcomes before noise and rounding. Volumes are in mm3.
    """
    if patients < 1:
        raise InputError(f"'patients' must be at least 1, not {patients}.")
    if seed < 0:
        raise InputError(f"'seed' must not be negative, but is {seed}.")
    p = load_parameters(parameters)
    rng = np.random.default_rng(seed)

    nominal_years, years = follow_up.visit_times(rng, patients, p["visits"])
    group, entry = _enrol(rng, patients, p)
    course, rate, severity = _progress(rng, group, entry, years, p)
    measures = {
        "bmi": _weigh(rng, entry["bmi"], years, p["people"]["bmi"]),
        "diagnosis": DIAGNOSES[_diagnose(rng, group, severity, p)],
        **_score(rng, entry, rate, severity, years, p),
        **_scan(rng, entry, severity, years, p),
    }
    seen = follow_up.attendance(rng, group, severity, p["visits"], p["dropout"])
    for name, lost in follow_up.missing_cells(rng, patients, nominal_years, p["missing"]).items():
        measures[name][lost] = np.nan

    columns = {
        "patient_id": np.arange(1, patients + 1).astype(str).astype(object)[:, None],
        "years": years,
        "nominal_years": nominal_years,
        "age": entry["age"] + years,
        "sex": np.array(["Female", "Male"], dtype=object)[entry["sex"]],
        "education": entry["education"],
        "hypertension": entry["hypertension"],
        "apoe4": entry["apoe4"],
        "baseline_diagnosis": np.array(p["groups"]["names"], dtype=object)[group][:, None],
        **measures,
        "course": course,
        "severity": severity,
    }
    order = [name for name in columns if name not in TRUTH] + list(TRUTH)
    return pd.DataFrame({name: np.broadcast_to(columns[name], seen.shape)[seen] for name in order})


def _enrol(rng: Generator, patients: int, p: Parameters) -> tuple[np.ndarray, Columns]:
    """Draw each person's group, shape (people,), and covariates at entry, each (people, 1)."""
    people = p["people"]
    age, education, bmi = people["age"], people["education"], people["bmi"]
    group = _choose(rng, np.tile(p["groups"]["people"], (patients, 1)))
    entry = {
        # ADNI gives age at entry to one decimal.
        "age": _within(rng, np.take(age["mean"], group), age["sd"], *age["range"]).round(1),
        "apoe4": _choose(rng, np.array(people["apoe4"])[group]),
        "bmi": bmi["floor"]
        + rng.lognormal(np.log(bmi["median"] - bmi["floor"]), bmi["log_sd"], patients),
        "education": rng.normal(education["mean"], education["sd"], patients)
        .clip(*education["range"])
        .round()
        .astype(int),
        "sex": (rng.random(patients) < people["male_share"]).astype(int),
        "hypertension": (rng.random(patients) < people["hypertension_share"]).astype(int),
    }
    return group, {name: values[:, None] for name, values in entry.items()}


def _averages(p: Parameters) -> dict[str, float]:
    """The covariates of the typical person, from whom every effect is measured."""
    people, sizes = p["people"], p["groups"]["people"]
    return {
        "age": np.average(people["age"]["mean"], weights=sizes),
        "apoe4": np.average(np.array(people["apoe4"]) @ [0, 1, 2], weights=sizes),
        "bmi": people["bmi"]["median"],
        "education": people["education"]["mean"],
        "sex": people["male_share"],
        "hypertension": people["hypertension_share"],
    }


def _progress(
    rng: Generator, group: np.ndarray, entry: Columns, years: np.ndarray, p: Parameters
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Draw course and yearly rate of decline, each (people, 1), and severity, (people, times)."""
    s, abrupt, average = p["severity"], p["severity"]["abrupt"], _averages(p)

    def by_group(values: list[float]) -> np.ndarray:
        return np.take(values, group)[:, None]

    start = rng.normal(by_group(s["entry_mean"]), by_group(s["entry_sd"]))
    course = _choose(rng, np.array(s["course_shares"])[group])[:, None]
    planted = sum(
        effect * (entry[name] - average[name]) for name, effect in p["progression_effects"].items()
    )
    pace = np.exp(planted + rng.normal(0, s["pace_log_sd"], start.shape))

    # Decline never starts, is under way at entry, or starts later with a jump.
    onset = np.choose(course, [np.inf, 0, rng.exponential(by_group(abrupt["mean_onset"]))])
    declining = np.maximum(years - onset, 0)
    jump = (COURSES[course] == "abrupt") * np.minimum(declining / abrupt["duration"], 1)
    rate = pace * by_group(s["steady_rate"]) * np.isfinite(onset)
    rise = pace * s["stable_rate"] * (years - declining) + rate * declining + abrupt["jump"] * jump
    return COURSES[course], rate, start + rise + s["walk_sd"] * _random_walk(rng, years)


def _diagnose(rng: Generator, group: np.ndarray, severity: np.ndarray, p: Parameters) -> np.ndarray:
    """Return indices into `DIAGNOSES`. A diagnosis stands until it is clearly wrong."""
    rule = p["diagnosis"]
    impression = rng.normal(severity, rule["noise_sd"])
    at_least = np.digitize(impression, rule["given_above"])
    at_most = np.digitize(impression, rule["withdrawn_below"])
    stage = np.empty_like(at_least)
    stage[:, 0] = pd.Index(DIAGNOSES).get_indexer(p["groups"]["diagnosis"])[group]
    for time in range(1, stage.shape[1]):
        stage[:, time] = stage[:, time - 1].clip(at_least[:, time], at_most[:, time])
    return stage


def _score(
    rng: Generator,
    entry: Columns,
    rate: np.ndarray,
    severity: np.ndarray,
    years: np.ndarray,
    p: Parameters,
) -> Columns:
    """Return each test's scores, on its grid, and their noise-free values."""
    extra_education = entry["education"] - _averages(p)["education"]
    columns = {}
    for name, test in p["scores"].items():
        felt = (
            severity
            + test["lead"] * rate
            + test["education"] * extra_education
            + rng.normal(0, test["shift_sd"], extra_education.shape)
            + test["walk_sd"] * _random_walk(rng, years)
        )
        true = np.interp(felt, p["knots"], test["curve"])
        noisy = rng.normal(true, np.interp(felt, p["knots"], test["noise_sd"]))
        steps = test["steps_per_point"]
        # Whole steps are integers, which have no negative zero to show in a file.
        score = np.rint(noisy.clip(*test["range"]) * steps).astype(int) / steps
        columns[name] = np.where(np.isin(score, test.get("impossible", [])), noisy.round(), score)
        if name in NOISE_FREE:
            columns[f"true_{name}"] = true
    return columns


def _scan(
    rng: Generator, entry: Columns, severity: np.ndarray, years: np.ndarray, p: Parameters
) -> Columns:
    """Return volumes in mm3. Ventricles grow in everybody, and faster with severity."""
    head, v, average = p["icv"], p["ventricles"], _averages(p)
    means = [head["female_mean"], head["male_mean"]]
    icv = rng.normal(np.take(means, entry["sex"]), head["sd"])
    log_size = (
        v["log_per_year_of_age"] * (entry["age"] - average["age"])
        + v["log_per_litre_of_icv"] * (icv - np.interp(average["sex"], [0, 1], means)) / 1e6
        + v["log_male"] * (entry["sex"] - average["sex"])
        + rng.normal(0, v["log_sd"], icv.shape)
    )
    start = np.interp(severity[:, :1], p["knots"], v["median"]) * np.exp(log_size)
    pace = rng.lognormal(v["growth_per_log_size"] * log_size, v["growth_log_sd"])
    growth = pace * np.interp(severity, p["knots"], v["growth"])
    ventricles = start + cumulative_trapezoid(growth, years, initial=0)
    measured = {
        name: (volume * rng.lognormal(0, p["scan_noise"][name], years.shape)).round()
        for name, volume in {"ventricles": ventricles, "icv": icv}.items()
    }
    return {**measured, "true_ventricles": ventricles}


def _weigh(rng: Generator, at_entry: np.ndarray, years: np.ndarray, bmi: Parameters) -> np.ndarray:
    return rng.normal(at_entry + bmi["yearly_change"] * years, bmi["noise_sd"]).round(2)


def _choose(rng: Generator, weights: np.ndarray) -> np.ndarray:
    """Draw one column index from each row of `weights`."""
    bounds = weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True)
    return (rng.random((len(weights), 1)) > bounds[:, :-1]).sum(axis=1)


def _within(rng: Generator, mean: np.ndarray, sd: float, low: float, high: float) -> np.ndarray:
    """Draw from a normal distribution cut to [low, high], without piling people on the limits."""
    return mean + sd * ndtri(rng.uniform(ndtr((low - mean) / sd), ndtr((high - mean) / sd)))


def _random_walk(rng: Generator, years: np.ndarray) -> np.ndarray:
    """Brownian motion from zero at baseline, with variance one after a year."""
    return rng.normal(0, np.sqrt(np.diff(years, prepend=0))).cumsum(axis=1)
