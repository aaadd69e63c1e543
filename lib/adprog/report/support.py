"""Which papers and exhibits a cohort can support, by the workflow's own rules."""

from collections.abc import Collection

import pandas as pd

from adprog.errors import InputError
from adprog.forecast.grid import on_grid, trainable_outcomes
from adprog.mixed.gelir.sample import STAND_INS, fittable_outcomes, prepare

# The exhibits that are about one outcome alone. The others show whichever there are.
OWN_EXHIBITS = {
    "gnova": {
        "cdrsb": ["Table 7", "Table C1", "Table C2", "Table C5", "Table D1"],
        "mmse": ["Table 8", "Table C3", "Table C4", "Table C6", "Table D2"],
    },
    "gelir": {
        "adas13": ["Table 2", "Table S1", "Table S2", "Table S5"],
        "ventricles": ["Table 3", "Table S3", "Table S4", "Table S6"],
    },
}


def support(visits: pd.DataFrame, spacing: float) -> list[str]:
    """A line for each part of the workbook."""
    lines = []
    try:
        grid = on_grid(visits, spacing)[0]
        people = f"{grid['person'].nunique():,} people at spacing={spacing:g}"
        lines.append(f"gnova and beyond: {people}. {_exhibits('gnova', trainable_outcomes(grid))}")
    except InputError as error:
        lines.append(f"gnova and beyond: no exhibit. {error}")
    try:
        first, *others = fittable_outcomes(prepare(visits))
        stand_in = f"{first} stands in for adas13. " * (first in STAND_INS)
        lines.append(
            f"gelir: {stand_in}{_exhibits('gelir', ['adas13' if stand_in else first, *others])}"
        )
    except InputError as error:
        lines.append(f"gelir: no exhibit. {error}")
    return [*lines, "grud_retain: needs health records, and not a cohort."]


def _exhibits(paper: str, outcomes: Collection[str]) -> str:
    for outcome, exhibits in OWN_EXHIBITS[paper].items():
        if outcome not in outcomes:
            return f"For want of {outcome}, every exhibit but {', '.join(exhibits)}."
    return "Every exhibit."
