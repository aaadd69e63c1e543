"""From tidy visits to the rows and covariates of the paper."""

import numpy as np
import pandas as pd

from adprog.errors import InputError
from adprog.privacy import FEWEST

OUTCOMES = ("adas13", "ventricles")
STAND_INS = ("mmse", "cdrsb")  # for ADAS13, in a cohort without it
TESTS = ("faq", "ravlt_immediate", "ravlt_learning", "mmse")
LIFELONG = ("sex", "apoe4", "education", "baseline_diagnosis")
FEWEST_PEOPLE = 50
WINDOW = (68, 85)  # the ages that the paper calls critical
# The first level of each is the reference.
LEVELS = {
    "sex": ["Female", "Male"],
    "baseline_diagnosis": ["AD", "CN", "SMC", "EMCI", "LMCI", "MCI"],
    "education_band": ["under 11", "11 to 15", "over 15"],
}
# ADNI's codes, by the last known diagnosis (rows) and the present one.
STAGES = {"CN": 0, "MCI": 1, "Dementia": 2}
DXCHANGE = np.array([[1, 4, 6], [7, 2, 5], [9, 8, 3]])


def worsening(outcome: str) -> int:
    """The sign of a change for the worse."""
    return -1 if outcome == "mmse" else 1


def prepare(visits: pd.DataFrame) -> pd.DataFrame:
    """Visits with the derived covariates, in which ``years`` count from each person's first.

    A running number, ``person``, takes the place of the patient's id.
    """
    rows = visits.assign(person=visits.groupby("patient_id").ngroup()).drop(columns="patient_id")
    rows = rows.sort_values(["person", "years"], ignore_index=True).dropna(axis=1, how="all")
    people, first = rows.groupby("person"), rows.drop_duplicates("person").set_index("person")

    def at_entry(name: str) -> pd.Series:
        return rows["person"].map(first[name])

    rows["years"], rows["age"] = rows["years"] - at_entry("years"), rows.get("age", np.nan)
    rows["entry_age"] = (rows["age"] - rows["years"]).groupby(rows["person"]).transform("first")
    rows["age"] = rows["age"].fillna(rows["entry_age"] + rows["years"])
    rows["younger"] = 1.0 * (rows["entry_age"] < WINDOW[0])
    rows["older"] = 1.0 * (rows["entry_age"] > WINDOW[1])
    for name in rows.columns.intersection([*LIFELONG, "icv"]):
        rows[name] = people[name].transform("first")
    for name in rows.columns.intersection(TESTS):
        rows[f"entry_{name}"] = at_entry(name)
    if "diagnosis" in rows:
        rows["dxchange"] = diagnosis_change(rows)
        if "baseline_diagnosis" not in rows:
            rows["baseline_diagnosis"] = at_entry("diagnosis").replace("Dementia", "AD")
    if "education" in rows:
        band = 1 * (rows["education"] >= 11) + (rows["education"] > 15)
        rows["education_band"] = np.take(LEVELS["education_band"], band)
        rows["education_band"] = rows["education_band"].where(rows["education"].notna())
    for name in rows.columns.intersection([*LEVELS]):
        rows[name] = pd.Categorical(rows[name], LEVELS[name], ordered=True)
    return rows


def diagnosis_change(rows: pd.DataFrame) -> pd.Series:
    """DXCHANGE for visits in order of time. A first diagnosis counts as stable."""
    stage = rows["diagnosis"].map(STAGES).dropna().astype(int)
    before = stage.groupby(rows["person"]).shift().fillna(stage).astype(int)
    return pd.Series(DXCHANGE[before, stage], stage.index, float).reindex(rows.index)


def fittable_outcomes(rows: pd.DataFrame) -> list[str]:
    """ADAS13 or a stand-in, and ventricles: those that enough people have twice, with an age."""

    def enough(name: str) -> bool:
        visits = rows.dropna(subset=[name, "age"]).groupby("person").size()
        return (visits > 1).sum() >= FEWEST_PEOPLE

    usable = [name for name in (*OUTCOMES, *STAND_INS) if name in rows and enough(name)]
    if not usable:
        raise InputError(
            f"The mixed models need {FEWEST_PEOPLE} people with an age and two visits that have "
            f"one of {', '.join(OUTCOMES + STAND_INS)}. The cohort has fewer."
        )
    cognitive = [name for name in usable if name != "ventricles"]
    return cognitive[:1] + [name for name in usable if name == "ventricles"]


def complete_cases(
    rows: pd.DataFrame, outcome: str, wanted: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The visits that have the outcome and every usable covariate, and those covariates.

    A covariate is left out if it would cost half of the visits that are left, or hardly varies.
    So are the people in a level of fewer than five, whom its coefficient would describe.
    """
    kept = rows.dropna(subset=[outcome, "age"])
    usable: list[str] = []
    for name in wanted:
        if name not in kept or name.removeprefix("entry_") == outcome:
            continue
        people = kept.groupby(name)["person"].transform("nunique")
        known = kept[people >= FEWEST if name in LEVELS else kept[name].notna()]
        unusual = known.loc[~known[name].isin(known[name].mode()[:1]), "person"].nunique()
        if 2 * len(known) > len(kept) and unusual >= FEWEST:
            kept, usable = known, [*usable, name]
    # Rows that a later covariate cost can have thinned an earlier one's levels.
    return (kept, usable) if len(kept) == len(rows) else complete_cases(kept, outcome, usable)
