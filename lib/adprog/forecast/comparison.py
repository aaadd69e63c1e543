"""Every forecaster on GNOVA's folds, scored under the corrected protocol."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from adprog.cohort.generator import simulate
from adprog.cohort.splits import split_roles
from adprog.forecast.features import covariates
from adprog.forecast.forecaster import MEASURES, Forecaster, fit
from adprog.forecast.grid import BACKWARD, FEWEST_PEOPLE, FORWARD, OUTCOMES

SMALL = 100  # people
SHORT = 1.5  # visits
EVENTS = {"cdrsb": 4.5, "mmse": 24}  # where dementia, and a normal score, are often taken to start
PARTS = ("subsets", "gaps", "ordinal", "other_targets", "sparsity")  # left out of training
LATE_PARTS = ("ensemble", "calibration")  # left out of a prediction
ABLATED = ("forward", "backward", "score alone")
GNOVAS = ("gnova", "gnova_subsets")


class Task(NamedTuple):
    inputs: tuple[int, ...]
    is_target: Callable[[pd.Series], pd.Series]  # of each visit's number
    outcome_alone: bool = False


TASKS = {
    "forward": Task(FORWARD, lambda visit: visit > 1),
    "backward": Task(BACKWARD, lambda visit: visit.isin(range(6))),
    "between": Task((0, 4), lambda visit: visit.between(1, 3.5)),
    "one visit": Task((0,), lambda visit: visit > 0),
    "score alone": Task(FORWARD, lambda visit: visit > 1, outcome_alone=True),
}


def unknown_score(grid: pd.DataFrame) -> str | None:
    """A further measure with enough data to forecast, as unlike GNOVA's two as there is."""
    for name in grid.filter(["ventricles", "adas13", "faq", "ravlt_immediate"]):
        if (grid.groupby("person")[name].count() > 1).sum() >= FEWEST_PEOPLE:
            return name
    return None


@dataclass
class Comparison:
    """``setting`` is "full", "small" (100 people to learn from) or "short" (visits to 1.5).

    An outcome other than GNOVA's two goes by another name, so that nothing is known of it.
    """

    grid: pd.DataFrame
    outcome: str
    setting: str
    folds: int  # how many of the five are run
    options: dict[str, Any]  # for `fit`

    def __post_init__(self) -> None:
        self.name = self.outcome if self.outcome in OUTCOMES else "unknown score"
        visits = self.grid.rename(columns={self.outcome: self.name, "person": "patient_id"})
        self.visits = visits[visits["visit"] <= SHORT] if self.setting == "short" else visits
        self.roles = split_roles(self.grid["person"].nunique(), self.options["seed"])

    def rival(self, model: str) -> Iterator[pd.DataFrame]:
        """GNOVA gets the paper's covariates, and the others get every measure."""
        for fold in range(self.folds):
            routine = self._present(covariates(self.outcome)) if model in GNOVAS else None
            yield from self._scored(self._fit(fold, model, covariates=routine), fold, model)

    def ablations(self) -> Iterator[pd.DataFrame]:
        """`gnova_plus`, whole and then without each of its parts or of its inputs."""
        routine = self._present(covariates(self.outcome))
        inputs = {"extras": routine, "other_scores": [n for n in routine if n not in OUTCOMES]}
        for fold in range(self.folds):
            whole = self._fit(fold)
            yield from self._scored(whole, fold, "gnova_plus")
            lesser = {part: self._fit(fold, without=part) for part in PARTS}
            for part in LATE_PARTS:
                lesser[part] = Forecaster(replace(whole.setup, without=part), whole.state)
            for part, kept in inputs.items():
                if self.setting == "full" and {*whole.setup.measures[1:]} - {*kept}:
                    lesser[part] = self._fit(fold, covariates=kept)
            for part, each in lesser.items():
                yield from self._scored(each, fold, f"without_{part}", ABLATED)

    def limit(self, people: int) -> Iterator[pd.DataFrame]:
        """`gnova_plus` after learning from so many other simulated people."""
        others = simulate(people, self.options["seed"] + 1_000_000)
        fitted = fit(others, outcome=self.outcome, **self.options)
        for fold in range(self.folds):
            yield from self._scored(fitted, fold, "limit")

    def _present(self, names: list[str]) -> list[str]:
        return [name for name in names if name in self.visits and name in MEASURES]

    def _fit(self, fold: int, model: str = "gnova_plus", **changes: Any) -> Forecaster:
        people = np.flatnonzero(self.roles[fold] != "test")
        if self.setting == "small":
            scores = self.visits.groupby("patient_id")[self.name].count()
            people = people[scores[people] > 1]
            people = np.random.default_rng([self.options["seed"], fold]).permutation(people)[:SMALL]
        training = self.visits[self.visits["patient_id"].isin(people)]
        return fit(training, model, self.name, **self.options, **changes)

    def _scored(
        self, fitted: Forecaster, fold: int, model: str, tasks: tuple[str, ...] = (*TASKS,)
    ) -> Iterator[pd.DataFrame]:
        """A row for each target of the fold's test people who have a score at every input visit."""
        tested = self.roles[fold, self.visits["patient_id"]] == "test"
        visits = self.visits[tested & self.visits[self.name].notna()]
        for name in tasks:
            task = TASKS[name]
            is_input = visits["visit"].isin(task.inputs)
            came = is_input.groupby(visits["patient_id"]).transform("sum") == len(task.inputs)
            history = visits[came & is_input]
            targets = visits[came & task.is_target(visits["visit"])]
            if targets.empty:
                continue
            if task.outcome_alone:
                history = history[["patient_id", "years", self.name]]
            forecast, truth = fitted.distribution(history, targets), targets[self.name].to_numpy()
            lower, upper = forecast.interval()
            measures = {
                "visit": targets["visit"],
                "truth": truth,
                "median": forecast.quantile(0.5),
                "mean": forecast.mean(),
                "lower": lower,
                "upper": upper,
                "crps": forecast.crps(truth),
                "pit": forecast.pit(truth, np.random.default_rng(fold)),
                "chance": forecast.at_least(EVENTS.get(self.name, np.nan)),
            }
            keys = {"outcome": self.outcome, "setting": self.setting, "model": model, "task": name}
            rows = pd.DataFrame(measures, dtype="float32")
            yield rows.assign(**keys, fold=fold, person=targets["patient_id"])
