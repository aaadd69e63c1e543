"""Each forecaster on PAQUID: folds by ID mod 5, two MMSE visits in, and all later ones out.

python tests/paquid_forecasts.py path/to/paquid.csv
"""

import sys
import warnings
from pathlib import Path

import pandas as pd

from adprog import forecast
from adprog.cohort import read_visits
from adprog.errors import OutsideTraining
from adprog.report.scores import interval_score

MAPPING = Path(__file__).parents[1] / "replication/columns/paquid.yaml"


def scores(path, model, seed=0):
    visits = read_visits(path, MAPPING).visits.dropna(subset="mmse")
    fold, is_later = (
        visits["patient_id"].astype(int) % 5,
        visits.groupby("patient_id").cumcount() > 1,
    )
    tables = []
    for tested in (fold == each for each in range(5)):
        fitted = forecast.fit(visits[~tested], model, "mmse", seed=seed)
        with warnings.catch_warnings(action="ignore", category=OutsideTraining):
            tables.append(fitted.predict(visits[tested & ~is_later], visits[tested & is_later]))
    rows = pd.concat(tables).join(visits["mmse"])
    return {
        "people": rows["patient_id"].nunique(),
        "visits": len(rows),
        "MAE": (rows["median"] - rows["mmse"]).abs().mean(),
        "coverage": 100 * rows["mmse"].between(rows["lower"], rows["upper"]).mean(),
        "interval score": interval_score(rows["mmse"], rows["lower"], rows["upper"]).mean(),
    }


if __name__ == "__main__":
    print(pd.DataFrame({model: scores(sys.argv[1], model) for model in forecast.MODELS}).T.round(2))
