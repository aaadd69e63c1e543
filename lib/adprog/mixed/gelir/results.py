"""The stored tables that the notebooks read: fits, coefficients, curves and held-out errors."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd

from adprog.errors import ConvergenceError, InputError
from adprog.mixed import Result
from adprog.mixed.gelir.models import MODELS, Analysis
from adprog.mixed.gelir.sample import LEVELS

log = logging.getLogger(__name__)


@contextmanager
def skipping_failures(what: str) -> Iterator[None]:
    """A model that cannot be fitted leaves a gap in the tables, which the notebooks count."""
    try:
        yield
    except (ConvergenceError, InputError) as error:
        log.warning("No fit for %s: %s", what, error)


def fit_all(analysis: Analysis) -> dict[str, pd.DataFrame]:
    """The nine models and the variations on all visits: their fits, coefficients and curves."""
    wanted = {name: (analysis, name) for name in MODELS} | analysis.variations()
    fits, coefficients, curves = {}, {}, {}
    for name, (each, model) in wanted.items():
        with skipping_failures(name):
            result = each.fit(model)
            fits[name], coefficients[name] = _measures(each, result), result.summary()
            # Time since entry follows everybody who entered, however long they stayed.
            at = each.rows.drop_duplicates("person") if each.time == "years" else None
            for quantity in ("level", "rate"):
                curve = result.curve(each.times(), at, derivative=quantity == "rate")
                curves[name, quantity] = curve.rename_axis("time")
    if not fits:
        raise InputError(f"No mixed model of {analysis.outcome} can be fitted; the log says why.")
    return {
        "fits": pd.DataFrame(fits).T.rename_axis("model").reset_index(),
        "coefficients": pd.concat(coefficients, names=["model"]).reset_index(),
        "curves": pd.concat(curves, names=["model", "quantity"]).reset_index(),
    }


def _measures(analysis: Analysis, result: Result) -> dict[str, float]:
    # The Jacobian puts a model of the logarithm on the scale of the others.
    jacobian = np.log(analysis.rows[analysis.outcome]).sum() if analysis.logged else 0
    deviance = 2 * (jacobian - result.log_likelihood)
    return {
        "people": result.n_patients,
        "visits": result.n_visits,
        "log_likelihood": -deviance / 2,
        "parameters": result.n_parameters,
        "coefficients": result.summary()["estimate"].count(),
        "effective_df": result.effective_df,
        "aic": result.aic + 2 * jacobian,
        "bic": result.bic + 2 * jacobian,
        "bic_by_people": deviance + np.log(result.n_patients) * result.n_parameters,
        **result.variance_components,
    }


def cross_validate(analysis: Analysis, folds: int, seed: int) -> pd.DataFrame:
    """Each visit, predicted by each model fitted without that person.

    ``population`` uses none of the person's outcomes. ``own_history`` uses those of all their
    earlier visits, and like ``last_value`` is NaN where there are none.
    """
    rows, outcome = analysis.rows, analysis.outcome
    people = np.random.default_rng(seed).permutation(rows["person"].unique())
    parts = []
    for fold, held_out in enumerate(np.array_split(people, folds)):
        tested = rows[rows["person"].isin(held_out)]
        training = replace(analysis, rows=rows.drop(tested.index))
        for name in LEVELS.keys() & {*analysis.terms}:
            tested = tested[tested[name].isin(training.rows[name])]
        # Each visit becomes a patient of its own, whose history ends before it.
        targets = tested.assign(person=tested.index)
        until = tested[["person", "years"]].reset_index(names="target")
        history = tested.merge(until, on="person", suffixes=("", "_of_target"))
        history = history.query("years < years_of_target").assign(person=pd.col("target"))
        last_value = history.groupby("person")[outcome].last().reindex(tested.index)
        shared = {"person": tested["person"], "truth": tested[outcome], "last_value": last_value}
        for model in MODELS:
            with skipping_failures(f"{model}, fold {fold}"):
                result = training.fit(model)
                population, own = result.predict(tested), result.predict(targets, history)
                own = own.where(last_value.notna(), axis=0)
                forecasts = {"population": population["mean"], "own_history": own["mean"]}
                table = pd.DataFrame(shared | forecasts | {"own_history_sd": own["sd"]})
                parts.append(table.assign(model=model, fold=fold))
    return pd.concat(parts).rename_axis("visit").reset_index()
