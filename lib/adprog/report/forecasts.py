"""Scoring GNOVA's stored predictions under each protocol, beside the paper's figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from adprog.cohort.schema import LEVELS
from adprog.cohort.splits import FOLDS
from adprog.forecast.grid import FORWARD, SLOTS
from adprog.privacy import FEWEST
from adprog.report.blocks import count, plus_minus
from adprog.report.metrics import Estimate, bootstrap, coverage, wilson
from adprog.report.scores import with_scores
from adprog.report.style import NAMES


@dataclass(frozen=True)
class Scoring:
    variant: str
    statics: str
    held_out_only: bool  # The paper scores its set D2 on everybody.
    attended_only: bool  # The paper scores people who never came to the input visits.
    repeat: int = 0


SCORINGS = {
    "published": Scoring("published", "carried", held_out_only=False, attended_only=False),
    "corrected": Scoring("corrected", "attended", held_out_only=True, attended_only=True),
}
# Each metric is a function of the mean of a column: GNOVA's, and the last value's.
METRICS = {
    "mae": ("error", "last_value_error", 1),
    "rmse": ("error", "last_value_error", 2),
    "coverage_percent": ("covered", None, 1),
}
HEADINGS = {
    "error": "MAE",
    "last_value_error": "last value",
    "covered": "coverage, %",
    "interval_score": "interval score",
}


class Predictions:
    def __init__(self, folder: Path | str, outcomes: Sequence[str]) -> None:
        self.folder, self.outcomes = Path(folder), outcomes
        self._read = lru_cache(maxsize=6)(self._read_by_inputs)

    def _read_by_inputs(self, **wanted: object) -> dict[str, pd.DataFrame]:
        filters = [(column, "==", value) for column, value in wanted.items()]
        rows = pd.read_parquet(self.folder / "predictions.parquet", filters=filters)
        rows = with_scores(rows.astype(dict.fromkeys(rows.select_dtypes("float32"), float)))
        rows = rows.set_index(["fold", "person", rows["visit"].rename("time")])
        return {"": rows.iloc[:0], **dict(iter(rows.groupby("inputs")))}

    def rows(
        self,
        protocol: str,
        outcome: str,
        inputs: Sequence[int] = FORWARD,
        visits: Sequence[float] | None = None,
        **changes: Any,
    ) -> pd.DataFrame:
        """The scored rows, indexed by fold, person and time. ``changes`` amend the `Scoring`.

        Without ``visits``, every visit but the inputs and month 6, which the paper never scores.
        """
        scoring = replace(SCORINGS[protocol], **changes)
        by_inputs = self._read(
            outcome=outcome, variant=scoring.variant, statics=scoring.statics, repeat=scoring.repeat
        )
        rows = by_inputs.get(";".join(map(str, inputs)), by_inputs[""])
        kept = ~rows["visit"].isin([*inputs, 0.5]) if visits is None else rows["visit"].isin(visits)
        kept &= rows["held_out"] | (in_set_d2(rows["visit"]) & (not scoring.held_out_only))
        kept &= (rows["inputs_attended"] == len(inputs)) | (not scoring.attended_only)
        return rows[kept]

    def by_diagnosis(self, rows: pd.DataFrame) -> list[tuple[object, pd.DataFrame]]:
        """``rows`` grouped by each person's first diagnosis; no groups if the cohort has none."""
        first = pd.read_parquet(self.folder / "grid.parquet").groupby("person").first()
        if "diagnosis" not in first:
            return []
        each = rows.index.get_level_values("person").map(first["diagnosis"])
        return [(name, rows[each == name]) for name in LEVELS["diagnosis"] if name in each]

    def beside(self, paper: pd.DataFrame, **changes: Any) -> pd.DataFrame:
        """For each cell of a published table, that figure and ours under both protocols.

        As published, a figure is the mean over folds with its sd. Corrected, it is pooled over
        held-out people with a 95% interval. Every n counts people over all folds.
        """
        cells = []
        for cell in paper[paper["outcome"].isin(self.outcomes)].to_dict("records"):
            inputs, visit = [*map(int, cell["input_visits"].split(";"))], cell["time_years"]
            published, corrected = (
                self.rows(protocol, cell["outcome"], inputs, [*{visit} - {*inputs}], **changes)
                for protocol in SCORINGS
            )
            cells.append(
                {
                    "outcome": cell["outcome"],
                    "inputs": cell["input_visits"],
                    "visit": visit,
                    "metric": cell["metric"],
                    "paper": cell["value"],
                    "paper_sd": cell.get("sd", np.nan),
                    "paper_n": count(
                        cell.get("n_patients", np.nan) * (1 if in_set_d2(visit) else FOLDS)
                    ),
                    **_by_fold(published, cell["metric"]),
                    **_pooled(corrected, cell["metric"]),
                }
            )
        return pd.DataFrame(cells)


def _by_fold(rows: pd.DataFrame, metric: str) -> dict[str, object]:
    ours, naive, power = METRICS[metric]
    people = rows.index.get_level_values("person").nunique()

    def folds(column: str | None) -> pd.Series:
        if column is None or people < FEWEST:
            return pd.Series(dtype=float)
        return (rows[column] ** power).groupby(level="fold").mean() ** (1 / power)

    return {
        "published": folds(ours).mean(),
        "published_sd": folds(ours).std(ddof=0),
        "published_last_value": folds(naive).mean(),
        "published_n": count(people),
    }


def _pooled(rows: pd.DataFrame, metric: str) -> dict[str, object]:
    ours, naive, power = METRICS[metric]
    if naive is None:
        estimate = wilson(rows[ours])
    else:
        estimate = bootstrap(rows[ours] ** power, lambda mean: mean ** (1 / power))
    shown = naive is not None and estimate.n >= FEWEST
    return {
        "corrected": estimate.value,
        "corrected_low": estimate.low,
        "corrected_high": estimate.high,
        "corrected_last_value": (rows[naive] ** power).mean() ** (1 / power) if shown else np.nan,
        "corrected_n": count(estimate.n),
    }


def means(rows: pd.DataFrame, *columns: str) -> dict[str, Estimate]:
    """The mean of each of ``columns`` with its interval, under its heading."""
    return {
        HEADINGS.get(name, name): (coverage if name == "covered" else bootstrap)(rows[name])
        for name in columns or rows.columns
    }


def in_set_d2(visit: Any) -> Any:
    """Half visits, and those beyond the training years."""
    return (visit % 1 > 0) | (visit >= SLOTS)


def paper_average(errors: pd.Series, people: pd.Series) -> float:
    """The mean that gives the paper's headline errors. Both arguments are indexed by visit.

    It weights each visit by the n printed beside it: a fold's in set D1, the cohort's in set D2.
    """
    errors = errors.dropna()
    weights = (people / np.where(in_set_d2(people.index), 1, FOLDS))[errors.index]
    return (errors * weights).sum() / weights.sum() if len(errors) else np.nan


def readable(cells: pd.DataFrame) -> pd.DataFrame:
    """`Predictions.beside` rows laid out for a page."""
    if cells.empty:
        return cells
    limits = cells[["corrected", "corrected_low", "corrected_high"]].itertuples(index=False)
    columns = {
        ("Paper", "GNOVA"): plus_minus(cells["paper"], cells["paper_sd"]),
        ("Paper", "n"): cells["paper_n"],
        ("Ours, published", "GNOVA"): plus_minus(cells["published"], cells["published_sd"]),
        ("Ours, published", "last value"): cells["published_last_value"],
        ("Ours, published", "n"): cells["published_n"],
        ("Ours, corrected", "GNOVA"): [str(Estimate(*each)) for each in limits],
        ("Ours, corrected", "last value"): cells["corrected_last_value"],
        ("Ours, corrected", "n"): cells["corrected_n"],
    }
    for protocol in SCORINGS:
        columns[f"Ours, {protocol}", "width"] = cells.get(f"{protocol}_width", np.nan)
    metric = cells["metric"].str.upper().replace("COVERAGE_PERCENT", "coverage, %")
    keys = [(cells["outcome"].map(NAMES) + " " + metric).rename("score"), cells["inputs"]]
    table = pd.DataFrame(columns).set_index([*keys, cells["visit"].map("{:g}".format)])
    filled = table.replace("", np.nan).notna().any()
    table = table.loc[:, filled][table.columns.unique(0)]
    return table.iloc[np.argsort(keys[0], kind="stable")]
