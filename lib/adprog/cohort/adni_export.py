"""Write a synthetic cohort as ADNI's tables, quirks included, so that the real reader reads it."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

from adprog.cohort.follow_up import DAYS_A_YEAR
from adprog.cohort.generator import TRUTH, Parameters, load_parameters

ADNIMERGE_NAMES = {
    "baseline_diagnosis": "DX_bl",
    "sex": "PTGENDER",
    "education": "PTEDUCAT",
    "apoe4": "APOE4",
    "cdrsb": "CDRSB",
    "adas13": "ADAS13",
    "mmse": "MMSE",
    "ravlt_immediate": "RAVLT_immediate",
    "ravlt_learning": "RAVLT_learning",
    "faq": "FAQ",
    "ventricles": "Ventricles",
    "icv": "ICV",
    "diagnosis": "DX",
    "years": "Years_bl",
}
IMPERIAL, METRIC = 1, 2
MISSING, NOT_COLLECTED = -1, -4
KG_A_POUND, CM_AN_INCH = 0.45359237, 2.54
# SMC and EMCI stand for the later phases, where only VISCODE2 says `sc` and `bl`.
LATER_GROUPS = ("SMC", "EMCI")
LATER_CODES = {"sc": "v01", "bl": "v03"}


def write_adni(visits: pd.DataFrame, folder: Path | str, seed: int = 0) -> None:
    """Write ADNIMERGE.csv, VITALS.csv and MODHACH.csv, and the latent state in truth.csv.

    Parameters
    ----------
    visits
        As `adprog.cohort.generator.simulate` returns them.
    folder
        Made if need be.
    seed
        For what tidy visits do not hold: calendar dates, heights and units.
    """
    # A stream of its own: `simulate` is usually given the same seed.
    rng = np.random.default_rng(seed).spawn(1)[0]
    p = load_parameters()["export"]
    rows = _with_screening(visits, rng, p)
    screening = rows["VISCODE2"] == "sc"
    keys = ["RID", "VISCODE", "VISCODE2", "VISDATE"]
    tables = {
        "ADNIMERGE": _adnimerge(rows[~screening]),
        "VITALS": rows[keys].assign(**_vitals(rows, rng, p)),
        "MODHACH": rows[keys].assign(HMHYPERT=rows["hypertension"])[screening],
        "truth": visits[["patient_id", "nominal_years", *TRUTH]],
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(Path(folder) / f"{name}.csv", index=False, float_format="%.10g")


def _with_screening(visits: pd.DataFrame, rng: Generator, p: Parameters) -> pd.DataFrame:
    """Add a screening row before each baseline, and ADNI's keys and what is fixed for a person."""
    baseline = visits[visits["nominal_years"] == 0]
    first, last = (np.datetime64(day) for day in p["enrolment"])
    people = baseline[["patient_id"]].assign(
        AGE=baseline["age"],
        EXAMDATE_bl=first + rng.integers((last - first).astype(int), size=len(baseline)),
        height=rng.normal(baseline["sex"].map(p["height_cm"]), p["height_sd"]),
    )
    screening = baseline.assign(years=-p["screening_days"] / DAYS_A_YEAR)
    rows = pd.concat([screening, visits]).merge(people, on="patient_id")
    rows["RID"] = rows["patient_id"].astype(int)
    rows["M"] = (12 * rows["nominal_years"]).round().astype(int)
    rows["VISDATE"] = rows["EXAMDATE_bl"] + pd.to_timedelta(
        (rows["years"] * DAYS_A_YEAR).round(), unit="D"
    )
    code = rows["M"].map("m{:02d}".format).replace("m00", "bl").mask(rows["years"] < 0, "sc")
    rows["VISCODE2"] = code
    rows["VISCODE"] = code.mask(
        rows["baseline_diagnosis"].isin(LATER_GROUPS), code.replace(LATER_CODES)
    )
    return rows.sort_values(["RID", "years"], ignore_index=True)


def _adnimerge(rows: pd.DataFrame) -> pd.DataFrame:
    names = {"RID": "RID", "VISCODE2": "VISCODE", "VISDATE": "EXAMDATE", "AGE": "AGE"}
    names |= ADNIMERGE_NAMES | {"EXAMDATE_bl": "EXAMDATE_bl", "M": "M"}
    return rows[list(names)].rename(columns=names).round({"ADAS13": 2})


def _vitals(rows: pd.DataFrame, rng: Generator, p: Parameters) -> dict[str, np.ndarray]:
    """Split BMI into a weight at every visit and a height at screening, in mixed units."""
    in_kg, in_cm = rng.random((2, len(rows))) < p["metric_share"]
    weight = rows["bmi"] * (rows["height"] / 100) ** 2 / np.where(in_kg, 1, KG_A_POUND)
    height = rows["height"] / np.where(in_cm, 1, CM_AN_INCH)
    weighed, measured = weight.notna(), rows["VISCODE2"] == "sc"
    return {
        "VSWEIGHT": np.where(weighed, weight.round(1), MISSING),
        "VSWTUNIT": np.where(weighed, np.where(in_kg, METRIC, IMPERIAL), MISSING),
        "VSHEIGHT": np.where(measured, height.round(1), NOT_COLLECTED),
        "VSHTUNIT": np.where(measured, np.where(in_cm, METRIC, IMPERIAL), NOT_COLLECTED),
    }
