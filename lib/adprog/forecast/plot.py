"""A patient's history, with the fan of what may have come before it and may follow."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from adprog.errors import InputError
from adprog.forecast.forecaster import Forecaster
from adprog.report.style import FORECASTERS, NAMES, WIDTH, legend_above, use_style

POINTS, PATIENTS, ACROSS = 120, 6, 3


def fan(
    axes: Axes, forecaster: Forecaster, history: pd.DataFrame, years: pd.Series, level: float = 0.95
) -> None:
    """Draws one patient's ``history`` and the forecast, over a span that takes in ``years``."""
    ends = pd.concat([history["years"], years])
    last = max(ends.max(), ends.min() + forecaster.setup.longest / 10)
    times = np.linspace(ends.min(), last, POINTS)
    forecast, colour = forecaster.distribution(history, times), FORECASTERS["gnova_plus"][1]
    for share, alpha in zip(sorted({level, 0.5}, reverse=True), (0.15, 0.3), strict=False):
        lower, upper = forecast.interval(share)
        label = f"{100 * share:g}% interval"
        axes.fill_between(times, lower, upper, color=colour, alpha=alpha, linewidth=0, label=label)
    axes.plot(times, forecast.quantile(0.5), color=colour, label="Median")
    seen = history.reindex(columns=["years", forecaster.outcome])
    axes.plot(seen["years"], seen[forecaster.outcome], "ko", label="History")
    axes.set_xlabel("Years since baseline")
    axes.set_ylabel(NAMES.get(forecaster.outcome, forecaster.outcome), parse_math=False)


def save_fans(
    path: Path,
    forecaster: Forecaster,
    history: pd.DataFrame,
    targets: pd.DataFrame,
    level: float,
    patients: Sequence[str] | None = None,
) -> None:
    """A panel for each of ``patients``, by default the first few that have targets."""
    known = targets["patient_id"].unique()
    chosen = patients or known[:PATIENTS]
    if not {*chosen} <= {*known}:
        raise InputError("A patient to plot has no forecast. Ids must match, leading zeros too.")
    use_style()
    rows, across = -(-len(chosen) // ACROSS), min(len(chosen), ACROSS)
    figure = Figure((WIDTH, 1.2 + 2.6 * rows))
    if path.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf.")
    for number, patient in enumerate(chosen, 1):
        axes = figure.add_subplot(rows, across, number, sharey=next(iter(figure.axes), None))
        own, asked = (table[table["patient_id"] == patient] for table in (history, targets))
        fan(axes, forecaster, own, asked["years"], level)
        axes.set_title(f"Patient {patient}", parse_math=False)
    legend_above(figure)
    figure.supxlabel(f"From {forecaster.setup.model}. For research, not for patient care.", size=8)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
