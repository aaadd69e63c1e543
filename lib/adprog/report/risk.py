"""Looking up and drawing the stored results of the risk models."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from adprog.ehr.records import STEP_YEARS
from adprog.report.metrics import Estimate, student
from adprog.report.scores import LEVEL
from adprog.report.workbook import Workbook

MODALITIES = ["Diagnoses", "Labs", "Drugs", "Procedures", "Function"]
EARLY, LATE = slice(0, 2), slice(6, None)  # years of follow-up
LONGEST_LABEL = 36


class RiskWorkbook(Workbook):
    """``cohort`` is a protocol, or "null" for simulated records with no signal."""

    def __init__(self, data: str, out: str, replication: str) -> None:
        super().__init__("grud_retain", data, out, replication)
        self._tables: dict[tuple[str, str], pd.DataFrame] = {}

    def rows(self, cohort: str, name: str, **wanted: object) -> pd.DataFrame:
        if (cohort, name) not in self._tables:
            table = self.stored(f"{cohort}/{name}")
            years = {"years": STEP_YEARS * table["step"]} if "step" in table else {}
            self._tables[cohort, name] = table.assign(**years)
        table = self._tables[cohort, name]
        for column, value in wanted.items():
            table = table[table[column] == value]
        return table

    def features(self, cohort: str) -> pd.DataFrame:
        """With a ``name`` for tables and a ``short`` one for axes.

        A label is a user's text, so it may start no formula: a spreadsheet's, or with $ a plot's.
        """
        rows = self.rows(cohort, "extract/features")
        label = rows["label"].str.replace("$", "", regex=False)
        short = label.where(label.str.len() <= LONGEST_LABEL, label.str[: LONGEST_LABEL - 1] + "…")
        return rows.assign(name=rows["modality"] + ": " + rows["label"], short=short)

    def replicates(
        self, cohort: str, name: str, value: str, by: str = "years", **wanted: object
    ) -> pd.DataFrame:
        """A row for each ``by`` and a column for each replicate (`adprog.ehr.study.replicates`)."""
        rows = self.rows(cohort, name, **wanted)
        if rows.empty:
            return pd.DataFrame(columns=[0], index=pd.Index([], float, name=by), dtype=float)
        return rows.pivot(index=by, columns="replicate", values=value)

    def auroc(self, cohort: str, model: str = "grud_retain") -> pd.DataFrame:
        return self.replicates(cohort, "performance", "auroc", model=model)

    def importance(self, cohort: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The replicates of each modality and of each feature, the most important first."""
        modalities = self.replicates(cohort, "importance", "loss", "modality", feature=-1)
        rows = self.rows(cohort, "importance").query("feature >= 0")
        features = rows.pivot(index="feature", columns="replicate", values="loss")
        return modalities.sort_values(0, ascending=False), features.sort_values(0, ascending=False)

    def explanation(self, patient: str, moment: str, fold: int) -> dict[str, pd.DataFrame]:
        """Each part of a published model's attention, by feature and year of follow-up."""
        rows = self.rows("published", "patients", patient=patient, moment=moment, fold=fold)
        rows = rows.assign(contribution=rows["alpha"] * rows["beta"] * rows["imputed"])
        order = rows["feature"].unique()
        names = self.features("published")["short"][order]
        return {
            part: rows.pivot(index="feature", columns="years", values=part)
            .loc[order]
            .set_axis(names)
            for part in ("alpha", "beta", "imputed", "recorded", "contribution")
        }


def plot_cells(axes: Axes, table: pd.DataFrame, scale: Normalize, named: bool) -> None:
    """A heat map of one part of an explanation."""
    edges = -STEP_YEARS / 2, table.columns[-1] + STEP_YEARS / 2, len(table) - 0.5, -0.5
    axes.imshow(table, "RdBu_r", scale, aspect="auto", extent=edges, interpolation="nearest")
    axes.set_yticks(range(len(table) * named), table.index if named else [], fontsize=7)
    axes.tick_params("x", labelsize=8)
    axes.grid(False)


def estimate(cohort: str, replicates: pd.Series) -> Estimate:
    """With a t interval over folds as published, and otherwise the bootstrap's percentiles."""
    value, others = replicates[0], replicates.drop(0)
    if np.isnan(value):
        return Estimate.exactly(np.nan)
    if cohort == "published":
        return student(others - others.mean() + value)
    return Estimate(value, *others.quantile([(1 - LEVEL) / 2, (1 + LEVEL) / 2]))


def estimates(cohort: str, table: pd.DataFrame) -> pd.DataFrame:
    """The value, low and high of each row of replicates."""
    found = [vars(estimate(cohort, row)) for _, row in table.iterrows()]
    return pd.DataFrame(found, table.index, ["value", "low", "high"], float)


def plot_curve(axes: Axes, cohort: str, table: pd.DataFrame, colour: str, **look: object) -> None:
    rows = estimates(cohort, table)
    axes.plot(rows["value"], marker=".", markersize=3, color=colour, **look)  # type: ignore[arg-type]
    axes.fill_between(rows.index, rows["low"], rows["high"], color=colour, alpha=0.1, linewidth=0)


def plot_intervals(axes: Axes, rows: pd.DataFrame, names: Sequence[str], colour: str) -> None:
    """``rows`` of `estimates`, from the top down."""
    places = np.arange(len(rows))
    axes.hlines(places, rows["low"], rows["high"], color=colour)
    axes.plot(rows["value"], places, "o", color=colour, markersize=3.5)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(places, names, fontsize=8)
    axes.set_ylim(max(len(rows), 1) - 0.5, -0.5)
