"""One interface to every forecasting model."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from tqdm import tqdm

from adprog.cohort.schema import COLUMNS, SCORE_RANGES
from adprog.errors import InputError, OutsideTraining
from adprog.forecast import saving
from adprog.forecast.distribution import Distribution, Scale
from adprog.forecast.encoding import learn_columns, numbers, read_columns
from adprog.forecast.histories import Histories, Questions
from adprog.forecast.models import Setup, State, module

KEYS = ["patient_id", "years"]
# The last two tidy columns would tell a backward forecast its answer, or repeat the time.
MEASURES = [name for name in COLUMNS if name not in (*KEYS, "baseline_diagnosis", "nominal_years")]
FEWEST_PEOPLE, FEW_PEOPLE = 15, 50
MOST_VISITS = 1000  # of one patient
MOST_FORECASTS = 10_000_000
Targets: TypeAlias = pd.DataFrame | ArrayLike  # patient_id and years, or years for everybody


def fit(
    visits: pd.DataFrame,
    model: str = "gnova_plus",
    outcome: str = "mmse",
    *,
    covariates: Sequence[str] | None = None,
    limits: tuple[float, float] | None = None,
    **settings: Any,
) -> "Forecaster":
    """Fit a forecaster of the numeric column ``outcome``.

    Parameters
    ----------
    visits
        A row a visit, in any order, with ``patient_id`` and ``years``. Any measure may be missing.
    model
        One of `MODELS`.
    covariates
        The other columns to learn from: numbers, or text with few levels. By default, whichever
        tidy measures are there.
    limits
        The outcome's lowest and highest legal value. They are known for the tidy scores, and are
        otherwise read from the data.
    settings
        ``seed``, ``effort``, ``device``, ``progress`` or ``spacing``, as in `Setup`.
    """
    learner = module(model)
    covariates = [n for n in MEASURES if n in visits] if covariates is None else covariates
    names = [
        *dict.fromkeys([outcome, *([covariates] if isinstance(covariates, str) else covariates)])
    ]
    if keys := {*names} & {*KEYS}:
        raise InputError(f"{keys.pop()} cannot be an outcome or a covariate.")
    visits = _checked(visits, "visits", names).sort_values(KEYS)
    scored = visits[~np.isnan(numbers(visits, outcome))]
    followed = scored.groupby("patient_id", observed=True)["years"].agg(["min", "max"])
    lengths = followed["max"] - followed["min"]
    if (lengths > 0).sum() < FEWEST_PEOPLE:
        raise InputError(
            f"A fit needs {FEWEST_PEOPLE} people with {outcome} at two times or more. "
            f"There are {(lengths > 0).sum()}."
        )
    if (lengths > 0).sum() < FEW_PEOPLE:
        message = f"With under {FEW_PEOPLE} people followed, intervals are often too narrow."
        warnings.warn(message, stacklevel=2)
    limits = SCORE_RANGES.get(outcome) if limits is None else (limits[0], limits[1])
    scale = Scale.of(numbers(scored, outcome), limits)
    years, columns = visits["years"], learn_columns(visits, names)
    clock = years.min(), years.max(), years.std(), lengths.max()
    setup = Setup(model, scale, columns, *clock, **settings)
    return Forecaster(setup, learner.fit(_histories(visits, setup)[0], setup))


def load(folder: str | Path, device: str = "cpu") -> "Forecaster":
    """The model that `Forecaster.save` or `adprog fit` wrote."""
    setup, state = saving.read(Path(folder))
    return Forecaster(replace(setup, device=device), state)


@dataclass(repr=False)
class Forecaster:
    """A fitted model. It holds nobody's rows."""

    setup: Setup
    state: State

    @property
    def outcome(self) -> str:
        return self.setup.measures[0]

    def __repr__(self) -> str:
        setup = self.setup
        return (
            f"{setup.model} for {self.outcome} ({setup.scale}), at years {setup.start:.3g} to "
            f"{setup.end:.3g}, from {', '.join(setup.measures)}"
        )

    def save(self, folder: str | Path) -> None:
        """Writes a new or empty folder, or replaces the model in it."""
        saving.write(Path(folder), self.setup, self.state)

    def distribution(self, history: pd.DataFrame, targets: Targets) -> Distribution:
        """A new measurement of the outcome, for each of ``targets`` in order.

        All of a patient's visits in ``history`` are used, whether before a target or after it.
        """
        questions, order, _ = self._questions(history, targets)
        latent = np.vstack([each.latent for each in self._answers(questions)])
        return Distribution(latent[order], self.setup.scale)

    def predict(
        self,
        history: pd.DataFrame,
        targets: Targets,
        level: float = 0.95,
        at_least: float | None = None,
        progress: bool = False,
    ) -> pd.DataFrame:
        """The median and an interval for each target, and perhaps the chance of ``at_least``.

        Warns `OutsideTraining` once for each reason that `outside` finds.
        """
        questions, order, table = self._questions(history, targets)
        blocks = []
        for each in self._answers(questions, progress):
            chance = [] if at_least is None else [each.at_least(at_least).round(4)]
            blocks.append(np.column_stack([each.quantile(0.5), *each.interval(level), *chance]))
        names = ["median", "lower", "upper", "chance_at_least"]
        for reason, rows in self._outside(history, questions, order, table).items():
            warnings.warn(OutsideTraining(reason, [*np.flatnonzero(rows)], len(rows)), stacklevel=2)
        forecasts = dict(zip(names, np.vstack(blocks)[order].T, strict=False))
        return table.assign(outcome=self.outcome, **forecasts)

    def outside(self, history: pd.DataFrame, targets: Targets) -> pd.DataFrame:
        """A column for each way in which some target is unlike the training data, and which are."""
        return self._outside(history, *self._questions(history, targets))

    def _outside(
        self, history: pd.DataFrame, questions: Questions, order: np.ndarray, table: pd.DataFrame
    ) -> pd.DataFrame:
        setup, seen = self.setup, questions.histories

        def anywhere(visits: np.ndarray) -> np.ndarray:
            return (np.bincount(seen.owner, visits) > 0)[questions.owner][order]

        span = f"the training years, {setup.start:.3g} to {setup.end:.3g}"
        times = setup.start + seen.times * setup.unit
        distance = np.abs(questions.horizons()[order]) * setup.unit
        slack = 0.01 * (setup.end - setup.start)
        middle, reach = (setup.start + setup.end) / 2, (setup.end - setup.start) / 2 + slack
        found = {
            f"the time is outside {span}": np.abs(table["years"] - middle) > reach,
            f"the history has a visit outside {span}": anywhere(np.abs(times - middle) > reach),
            f"the horizon is over the longest follow-up, {setup.longest:.3g} years": distance
            > setup.longest + slack,
            f"the history has no {self.outcome}": ~anywhere(~np.isnan(seen.values[:, 0])),
        }
        for column, values in zip(setup.columns, seen.values.T, strict=True):
            low, high = column.extremes
            reason = f"{column.name} is outside its training range, {low:.6g} to {high:.6g}"
            found[reason] = anywhere((values < low) | (values > high))
        worded = dict.fromkeys(each.name for each in setup.columns if each.level is not None)
        for name in (name for name in worded if name in history):
            levels = [each.level for each in setup.columns if each.name == name]
            new = history[name].notna() & ~history[name].astype(str).isin(levels)
            reason = f"{name} has a level that was not in training, and is taken as missing"
            found[reason] = table["patient_id"].isin(history.loc[new, "patient_id"])
        flags = pd.DataFrame(found, table.index)
        return flags.loc[:, flags.any()]

    def _answers(self, questions: Questions, progress: bool = False) -> Iterator[Distribution]:
        answer = module(self.setup.model).quantiles
        for block in tqdm(questions.blocks(), "Predicting", disable=not progress):
            yield Distribution(answer(self.state, block, self.setup), self.setup.scale)

    def _questions(
        self, history: pd.DataFrame, targets: Targets
    ) -> tuple[Questions, np.ndarray, pd.DataFrame]:
        """The questions, the place among them of each target, and the targets as a table."""
        history = _checked(history, "history")
        if not {*self.setup.measures} & {*history}:
            raise InputError(f"The history has none of {', '.join(self.setup.measures)}.")
        if not isinstance(targets, pd.DataFrame):
            years = pd.Series(np.ravel(targets), name="years")
            people = history[["patient_id"]].drop_duplicates()
            _refuse_too_many(len(people) * len(years))
            targets = people.merge(years, how="cross")
        _refuse_too_many(len(targets))
        targets = _checked(targets, "targets")[KEYS]
        seen, ids = _histories(history.sort_values(KEYS), self.setup)
        owner = ids.get_indexer(targets["patient_id"])
        if (owner < 0).any():
            raise InputError(
                f"{(owner < 0).sum():,} of {len(owner):,} targets name a patient who has no visit "
                f"in the history. The first is target {(owner < 0).argmax() + 1}."
            )
        scores, scale = numbers(history, self.outcome), self.setup.scale
        if scale.is_stated and ((scores < scale.low) | (scores > scale.high)).any():
            raise InputError(
                f"The history's {self.outcome} must be {scale.low:g} to {scale.high:g}."
            )
        order, times = owner.argsort(kind="stable"), self.setup.times(targets["years"].to_numpy())
        questions = Questions(seen, owner[order], times[order], np.empty((len(order), 0)))
        return questions, order.argsort(), targets


def _refuse_too_many(forecasts: int) -> None:
    if forecasts > MOST_FORECASTS:
        raise InputError(f"The limit is {MOST_FORECASTS:,} forecasts at once.")


def _checked(table: pd.DataFrame, what: str, measures: Sequence[str] = ()) -> pd.DataFrame:
    for name in (*KEYS, *measures):
        if name not in table:
            raise InputError(f"There is no column {name} in the {what}.")
    if table.empty:
        raise InputError(f"There are no rows in the {what}.")
    table = table.assign(years=numbers(table, "years"))
    if table[KEYS].isna().any(axis=None):
        raise InputError(f"Every row of the {what} needs a patient_id and years.")
    return table


def _histories(visits: pd.DataFrame, setup: Setup) -> tuple[Histories, pd.Index]:
    """From sorted visits. With each history's patient."""
    owner, ids = pd.factorize(visits["patient_id"])
    if np.bincount(owner).max() > MOST_VISITS:
        raise InputError(f"A patient has over {MOST_VISITS:,} visits. Is patient_id right?")
    times = setup.times(visits["years"].to_numpy())
    return Histories(owner, times, read_columns(visits, setup.columns)), ids
