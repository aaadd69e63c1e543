"""The paper's visit grid and its eligibility rule (sections 2.1.1 and 2.1.2).

Time is counted in visits: visit k is k times the spacing after baseline, so a year in ADNI.
"""

from itertools import combinations

import numpy as np
import pandas as pd

from adprog.errors import InputError

OUTCOMES = ("cdrsb", "mmse")
LAST_VISIT = 10
HALF_VISITS = np.arange(2 * LAST_VISIT + 1) / 2
SLOTS = 8  # Whole visits 0 to 7 make up the paper's set D1.
FORWARD, BACKWARD = (0, 1), (6, 7)
INPUT_CHOICES = [
    *combinations(range(SLOTS), 1),
    *combinations(range(SLOTS), 2),
    *(tuple(range(length)) for length in range(3, 7)),
]
FEWEST_PEOPLE = 50


def on_grid(visits: pd.DataFrame, spacing: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Eligible people's visits at their nearest half visit, and who was left at each step.

    A running number, ``person``, takes the place of the patient's id.
    """
    outcomes = [name for name in OUTCOMES if name in visits]
    if not outcomes:
        raise InputError("GNOVA needs a column cdrsb or mmse, and the cohort has neither.")
    scored = visits.dropna(subset=outcomes, how="all")
    exact = scored.get("nominal_years", scored["years"]).fillna(scored["years"]) / spacing
    placed = scored.assign(visit=(2 * exact).round().add(0.0) / 2)
    in_range = placed[placed["visit"].between(0, LAST_VISIT)]
    nearest_first = (in_range["years"] / spacing - in_range["visit"]).abs().argsort(kind="stable")
    nearest = in_range.iloc[nearest_first].drop_duplicates(["patient_id", "visit"])

    by_person = nearest["patient_id"]
    has_inputs = nearest["visit"].isin(FORWARD).groupby(by_person).transform("sum") == 2
    eligible = nearest[has_inputs & (nearest.groupby("patient_id").transform("size") > 2)]
    steps = {
        "Read": visits,
        "With CDR-SB or MMSE": scored,
        f"Between visits 0 and {LAST_VISIT}": in_range,
        "Nearest to its half visit": nearest,
        "Of people with visits 0 and 1": nearest[has_inputs],
        "Of people with a third visit": eligible,
    }
    flow = pd.DataFrame(
        [(step, rows["patient_id"].nunique(), len(rows)) for step, rows in steps.items()],
        columns=["step", "people", "visits"],
    )
    if not trainable_outcomes(eligible, by="patient_id"):
        gap = scored.groupby("patient_id")["years"].diff().median()
        raise InputError(
            f"GNOVA needs {FEWEST_PEOPLE} people with the same score at baseline, one spacing "
            f"later and at a later whole visit. With spacing={spacing:g} the cohort has fewer."
            + (f" The median gap between its visits is {gap:.2g} years." if gap > 0 else "")
        )
    person = eligible.groupby("patient_id").ngroup()
    grid = eligible.assign(person=person).drop(columns="patient_id").dropna(axis=1, how="all")
    return grid.sort_values(["person", "visit"], ignore_index=True), flow


def trainable_outcomes(grid: pd.DataFrame, by: str = "person") -> list[str]:
    """The scores that enough people have at both forward inputs and at a later whole visit."""

    def enough(outcome: str) -> bool:
        scored = grid[grid[outcome].notna() & grid["visit"].isin(range(SLOTS))]
        inputs = scored["visit"].isin(FORWARD).groupby(scored[by])
        return ((inputs.sum() == len(FORWARD)) & ~inputs.all()).sum() >= FEWEST_PEOPLE

    return [name for name in OUTCOMES if name in grid and enough(name)]


def wide(grid: pd.DataFrame, column: str) -> pd.DataFrame:
    """One row a person and one column a half visit."""
    return grid.pivot(index="person", columns="visit", values=column).reindex(columns=HALF_VISITS)
