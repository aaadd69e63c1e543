"""Scoring the stored forecasts of `gnova_plus` and its rivals, visit by visit and side by side."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from adprog.report.blocks import count
from adprog.report.metrics import Estimate, bootstrap, coverage
from adprog.report.scores import interval_score
from adprog.report.style import FORECASTERS

OURS = "gnova_plus"
METRICS = {
    "MAE": "error",
    "RMSE": "squared",
    "CRPS": "crps",
    "coverage, %": "covered",
    "width": "width",
    "interval score": "interval_score",
}
EXCESS = ["excess_percent", "excess_low", "excess_high"]
BANDS = {"visits 1.5 to 3": (1, 3), "visits 3.5 to 6": (3, 6), "visits 6.5 to 10": (6, 10)}


class Forecasts:
    def __init__(self, folder: Path | str) -> None:
        rows = pd.read_parquet(Path(folder, "forecasts.parquet"))
        self._parts = dict(iter(rows.groupby(["outcome", "task", "setting"])))
        self._none = rows.iloc[:0]
        self.people = pd.read_parquet(Path(folder, "people.parquet"))
        self.outcomes: list[str] = [*rows["outcome"].unique()]

    def rows(self, outcome: str, task: str = "forward", setting: str = "full") -> pd.DataFrame:
        """A row for each person and visit, and a column for each measure and model."""
        rows = self._parts.get((outcome, task, setting), self._none)
        rows = rows.set_index(["person", "visit", "model"]).select_dtypes("float").astype(float)
        truth, lower, upper = rows["truth"], rows["lower"], rows["upper"]
        return rows.assign(
            error=(rows["median"] - truth).abs(),
            squared=(rows["mean"] - truth) ** 2,
            covered=100.0 * truth.between(lower, upper),
            central=100.0 * rows["pit"].between(0.025, 0.975),
            width=upper - lower,
            interval_score=interval_score(truth, lower, upper),
        ).unstack("model")

    def groups(self, rows: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
        """Forward ``rows`` by band of horizon, and by first diagnosis, sex and APOE4."""
        person, visit = (rows.index.get_level_values(name) for name in ("person", "visit"))
        for name, (after, until) in BANDS.items():
            yield "horizon", name, rows[(after < visit) & (visit <= until)]
        for by, values in self.people.items():
            named = values.clip(0, 1).map({0: "none", 1: "carrier"}) if by == "apoe4" else values
            for name, group in rows.groupby(person.map(named)):
                yield by, name, group


def models(rows: pd.DataFrame) -> list[str]:
    """Those in ``rows`` that are no ablation, in the usual order."""
    return [name for name in FORECASTERS if ("error", name) in rows]


def metric(rows: pd.DataFrame, name: str, model: str) -> Estimate:
    values = rows[METRICS[name], model]
    if name == "coverage, %":
        return coverage(values)
    return bootstrap(values, np.sqrt) if name == "RMSE" else bootstrap(values)


def excess(rows: pd.DataFrame, name: str, model: str, other: str = OURS) -> Estimate:
    """By how many percent a metric of ``model`` is above ``other``'s, on the same visits."""
    power, pair = 0.5 if name == "RMSE" else 1, rows[METRICS[name]][[model, other]]
    return bootstrap(pair, lambda first, second: 100 * ((first / second) ** power - 1))


def stacked(parts: Mapping[Any, pd.DataFrame], *keys: str) -> pd.DataFrame:
    """Tidy, for each of ``parts``: every model's metrics, and their excess over `gnova_plus`'s."""
    cells = []
    for key, rows in parts.items():
        where = dict(zip(keys, key if len(keys) > 1 else [key], strict=True))
        for model, name in product(models(rows), METRICS):
            own, more = metric(rows, name, model), excess(rows, name, model)
            figures = own.value, own.low, own.high, more.value, more.low, more.high
            cells.append([*where.values(), model, count(own.n), name, *figures])
    columns = [*keys, "model", "people", "metric", "value", "low", "high", *EXCESS]
    return pd.DataFrame(cells, columns=columns).dropna(subset="value")


def readable(board: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """A row for each of ``keys`` and model, from `stacked`."""
    if board.empty:
        return board
    index = [*keys, "model"]
    board = board.assign(model=board["model"].map(lambda name: FORECASTERS[name][0]))
    table = board.pivot_table("value", index, "metric", sort=False).rename_axis(columns=None)
    for name in ("MAE", "CRPS"):
        each = board[board["metric"] == name].set_index(index)[EXCESS]
        table[f"{name} over GNOVA+, %"] = pd.Series(
            [
                "" if high == low == 0 else Estimate(value, low, high)
                for value, low, high in each.values
            ],
            each.index,
        )
    return table
