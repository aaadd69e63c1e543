"""Looking up and drawing the stored fits of the mixed models."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from adprog.mixed.gelir.models import MODELS
from adprog.report.blocks import Block
from adprog.report.metrics import Estimate
from adprog.report.style import MEAN_COLOURS, NAMES, panels
from adprog.report.workbook import PROTOCOLS, Evidence, Workbook

TIME_AXES = {"published": "Age, years", "corrected": "Years since entry"}
UNKNOWN = Estimate.exactly(np.nan)


class MixedWorkbook(Workbook):
    def __init__(self, data: str, out: str, replication: str) -> None:
        super().__init__("gelir", data, out, replication)
        self.cognition: str = self.about["stand_in"] or "adas13"
        self._tables = {name: self.stored(name) for name in ("fits", "coefficients", "curves")}

    def claim_on(
        self,
        number: int,
        evidence: Evidence,
        *outcomes: str,
        needs: Sequence[str] = (),
        note: str = "",
    ) -> Block:
        return self.claim(number, evidence, outcomes, needs, self.about["stand_in"], note)

    def rows(self, name: str, protocol: str, outcome: str, **wanted: str) -> pd.DataFrame:
        """Of a stored table: fits, coefficients or curves."""
        table, wanted = self._tables[name], {"protocol": protocol, "outcome": outcome, **wanted}
        return table[(table[[*wanted]] == pd.Series(wanted)).all(axis=1)]

    def fits(self, protocol: str, outcome: str, models: Sequence[str] = (*MODELS,)) -> pd.DataFrame:
        """A row a model, which is NaN if the model could not be fitted."""
        return self.rows("fits", protocol, outcome).set_index("model").reindex(models)

    def coefficient(self, protocol: str, outcome: str, model: str, term: str) -> Estimate:
        return _first(self.rows("coefficients", protocol, outcome, model=model, term=term))

    def slope(self, protocol: str, outcome: str, model: str = "linear") -> Estimate:
        """A linear model's yearly change, averaged over the cohort."""
        return _first(self.rows("curves", protocol, outcome, model=model, quantity="rate"))

    def curves(
        self, protocol: str, outcome: str, quantity: str, models: Sequence[str] = (*MODELS,)
    ) -> pd.DataFrame:
        """Estimates by time, a column for each of ``models``."""
        rows = self.rows("curves", protocol, outcome, quantity=quantity)
        rows = rows[rows["model"].isin(models)]
        return rows.pivot(index="time", columns="model", values="estimate").reindex(columns=models)

    def plot_models(self, quantity: str) -> Figure:
        """The nine curves of each outcome (columns) under each protocol (rows)."""
        figure, axes = panels(len(self.outcomes), len(PROTOCOLS), height=3.1)
        for protocol, row in zip(PROTOCOLS, axes, strict=True):
            for outcome, panel in zip(self.outcomes, row, strict=True):
                self._plot_band(panel, protocol, outcome, quantity)
                for model, curve in self.curves(protocol, outcome, quantity).items():
                    mean, _, serial = model.partition(", ")
                    panel.plot(curve, "-" if serial else "--", color=MEAN_COLOURS[mean], lw=1.2)
                panel.set(
                    title=f"{NAMES[outcome]}, {protocol}",
                    xlabel=TIME_AXES[protocol],
                    ylabel=f"Change, {unit(outcome)} a year"
                    if quantity == "rate"
                    else f"Mean, {unit(outcome)}",
                )
        keys = [Line2D([], [], color=colour, label=mean) for mean, colour in MEAN_COLOURS.items()]
        keys.append(Line2D([], [], color="grey", linestyle="--", label="independent errors"))
        keys.append(Line2D([], [], color="grey", label="serial"))
        figure.legend(
            handles=keys,
            loc="outside upper center",
            ncols=len(keys),
            frameon=False,
            columnspacing=1.2,
        )
        return figure

    def _plot_band(self, panel: Axes, protocol: str, outcome: str, quantity: str) -> None:
        band = self.rows("curves", protocol, outcome, model="spline, serial", quantity=quantity)
        for kind in ("simultaneous_", ""):
            limits = band[f"{kind}lower"], band[f"{kind}upper"]
            panel.fill_between(band["time"], *limits, color=MEAN_COLOURS["spline"], alpha=0.1, lw=0)


def unit(outcome: str) -> str:
    return "mm³" if outcome == "ventricles" else "points"


def _first(rows: pd.DataFrame) -> Estimate:
    return Estimate(*rows.iloc[0][["estimate", "lower", "upper"]]) if len(rows) else UNKNOWN
