"""`adprog fit` and `adprog predict`."""

import math
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from adprog import forecast
from adprog.cli.common import (
    Cohort,
    Columns,
    Folder,
    Out,
    Seed,
    one_line_errors,
    protect,
    say,
    write,
)
from adprog.cohort import read_visits, source_files
from adprog.cohort.notes import Lack
from adprog.errors import InputError, OutsideTraining

Device = Annotated[str, typer.Option(help="Where PyTorch runs: cpu, cuda, cuda:1 or mps.")]
ROWS_NAMED = 8


def fit(
    path: Cohort,
    out: Folder,
    model: Annotated[str, typer.Option(help=f"{', '.join(forecast.MODELS)}.")] = "gnova_plus",
    outcome: Annotated[str, typer.Option(help="Any column of numbers.")] = "mmse",
    limits: Annotated[
        str | None, typer.Option("--range", metavar="LO,HI", help="The outcome's legal values.")
    ] = None,
    covariates: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The columns to learn from; the tidy ones by default."),
    ] = None,
    columns: Columns = None,
    spacing: Annotated[float | None, typer.Option(help="Years between GNOVA's slots.")] = None,
    effort: Annotated[float, typer.Option(help="Multiplies the length of training.")] = 1.0,
    seed: Seed = 0,
    device: Device = "cpu",
) -> None:
    """Fit a forecaster to a cohort, and save it."""
    from adprog.cohort.mapping import tidy_name
    from adprog.forecast.saving import replaced_by_saving

    with one_line_errors(), _plain_warnings():
        ends = _numbers("--range", limits, finite=False) if limits else None
        if ends and not (len(ends) == 2 and ends[0] < ends[1]):
            raise InputError("--range takes the lowest value and the highest, such as 0,30.")
        replaced_by_saving(out)
        outcome = tidy_name(outcome)
        named = [tidy_name(name) for name in (covariates or "").split(",") if name.strip()]
        cohort = read_visits(path, columns, [outcome, *named])
        say(*cohort.notes)
        if absent := [name for name in (outcome, *named) if name not in cohort.visits]:
            raise InputError(f"{path}: no column named {absent[0]} has any value.")
        fitted = forecast.fit(
            cohort.visits,
            model,
            outcome,
            covariates=None if covariates is None else named,
            limits=(ends[0], ends[1]) if ends else None,
            seed=seed,
            effort=effort,
            spacing=spacing,
            device=device,
            progress=True,
        )
        fitted.save(out)
    say(f"Saved in {out}: {fitted}.")


def predict(
    model: Annotated[Path, typer.Argument(help="A folder that `adprog fit` wrote.")],
    history: Annotated[Path, typer.Argument(help="The patients' visits, as for `adprog visits`.")],
    at: Annotated[
        str | None, typer.Option(metavar="2,5,7.5", help="Years since baseline, for everybody.")
    ] = None,
    targets: Annotated[Path | None, typer.Option(help="Or a CSV of patient_id,years.")] = None,
    level: Annotated[float, typer.Option(help="The chance that an interval holds.")] = 0.95,
    at_least: Annotated[
        float | None, typer.Option(help="Add the chance of this score or more.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="An image of the first six patients.")] = None,
    patient: Annotated[
        list[str] | None, typer.Option(help="Plot this patient instead. May be repeated.")
    ] = None,
    columns: Columns = None,
    out: Out = None,
    device: Device = "cpu",
) -> None:
    """Forecast, or look back, from a saved model. It is for research, and not for patient care."""
    from adprog.cohort.long_tables import read_targets

    with one_line_errors(), _plain_warnings():
        if (at is None) == (targets is None):
            raise InputError("Give either --at or --targets.")
        if plot and out and plot.resolve() == out.resolve():
            raise InputError("--plot and --out name the same file.")
        protect([*source_files(history), columns, targets, *model.glob("*")], out, plot)
        asked = read_targets(targets) if targets else _numbers("--at", at or "")
        fitted = forecast.load(model, device)
        cohort = read_visits(history, columns, fitted.setup.measures)
        say(*(note for note in cohort.notes if not isinstance(note, Lack)), f"Model: {fitted}.")
        if absent := [name for name in fitted.setup.measures if name not in cohort.visits]:
            say(f"The history has no {', '.join(absent)}.")
        table = fitted.predict(cohort.visits, asked, level, at_least, sys.stderr.isatty())
        if plot:
            from adprog.forecast.plot import save_fans

            save_fans(plot, fitted, cohort.visits, table, level, patient)
        write(table, out)


@contextmanager
def _plain_warnings() -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", OutsideTraining)
        yield
    for warning in (each.message for each in caught):
        rows = [str(row + 2) for row in getattr(warning, "rows", [])[: ROWS_NAMED + 1]]
        rows[ROWS_NAMED:] = ["..."] * (len(rows) > ROWS_NAMED)
        say(f"Warning: {warning}" + f" Output rows: {', '.join(rows)}" * bool(rows))


def _numbers(option: str, text: str, finite: bool = True) -> list[float]:
    try:
        numbers = [float(each) for each in text.split(",")]
    except ValueError:
        numbers = [math.nan]
    if any(math.isnan(each) or (finite and math.isinf(each)) for each in numbers):
        raise InputError(f"{option} takes numbers with commas between them, and not {text!r}.")
    return numbers
