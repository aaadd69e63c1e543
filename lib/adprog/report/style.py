"""One look for every figure: Okabe and Ito's colours, and one colour for each model."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

NAMES = {"cdrsb": "CDR-SB", "mmse": "MMSE", "adas13": "ADAS13", "ventricles": "Ventricles"}
COLOURS = {
    "paper": "#555555",
    "published": "#D55E00",
    "corrected": "#0072B2",
    "last value": "#009E73",
    "random slopes": "#CC79A7",
    "other": "#E69F00",
}
MEAN_COLOURS = {  # of the mixed models
    "linear": "#000000",
    "quadratic": "#E69F00",
    "cubic": "#56B4E9",
    "spline": "#882255",
    "random spline": "#44AA99",
}
RISK_MODELS = {  # each with its name and colour
    "grud_retain": ("GRU-D-RETAIN", "#882255"),
    "grud": ("GRU-D", "#56B4E9"),
    "lstm": ("LSTM", "#E69F00"),
    "logit_static": ("Static logistic", "#999933"),
    "logit_dynamic": ("Dynamic logistic", "#117733"),
    "counts": ("Record counts", "#888888"),
    "trees": ("Boosted trees", "#000000"),
}
FORECASTERS = {  # each with its name and colour
    "gnova_plus": ("GNOVA+", "#882255"),
    "trees": ("Boosted trees", "#000000"),
    "ode_rnn": ("ODE-RNN", "#E69F00"),
    "mixed": ("Mixed model", "#CC79A7"),
    "gnova": ("GNOVA", "#0072B2"),
    "gnova_subsets": ("GNOVA on subsets", "#56B4E9"),
    "last_value": ("Last value", "#009E73"),
    "limit": ("Limit", "#888888"),
}
LABELS = {
    "paper": "The paper, on ADNI",
    "published": "Ours, published protocol",
    "corrected": "Ours, corrected protocol",
}
WIDTH = 9.0  # inches


def use_style() -> None:
    settings = {"figure.constrained_layout.use": True, "grid.color": "#E8E8E8", "savefig.dpi": 130}
    settings |= {f"figure.constrained_layout.{side}_pad": 0.07 for side in "hw"}
    sns.set_theme("paper", "whitegrid", "colorblind", "DejaVu Sans", font_scale=1.1, rc=settings)


def panels(
    columns: int, rows: int = 1, height: float = 3.4, **options: bool | str
) -> tuple[Figure, np.ndarray]:
    """A page-wide figure and its (rows, columns) axes."""
    return plt.subplots(rows, columns, figsize=(WIDTH, height * rows), squeeze=False, **options)  # type: ignore[call-overload]


def plot_by_visit(axes: Axes, cells: pd.DataFrame) -> None:
    """The paper's figures and ours under both protocols, from `Predictions.beside` rows."""
    cells = cells.sort_values("visit")
    for source, label in LABELS.items():
        known = cells.dropna(subset=source)
        line = ":" if source == "paper" else "-"
        axes.plot(
            known["visit"], known[source], f"o{line}", color=COLOURS[source], label=label, ms=4
        )
    band = known["visit"], known["corrected_low"], known["corrected_high"]
    axes.fill_between(*band, color=COLOURS["corrected"], alpha=0.15, linewidth=0)
    if known["corrected_last_value"].notna().any():
        last_value = known["visit"], known["corrected_last_value"]
        axes.plot(*last_value, "--", color=COLOURS["last value"], label="Last value, corrected")


def stripe(axes: Axes, rows: int) -> None:
    """Rows from the top down, shaded in turn so that each row's marks read as a group."""
    for row in range(0, rows, 2):
        axes.axhspan(row - 0.5, row + 0.5, color="black", alpha=0.045, linewidth=0)
    axes.set_ylim(rows - 0.5, -0.5)
    axes.grid(False, axis="y")


def legend_above(figure: Figure, columns: int = 0) -> None:
    """One legend for all panels, from the first."""
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(
        handles, labels, loc="outside upper center", ncols=columns or len(labels), frameon=False
    )
