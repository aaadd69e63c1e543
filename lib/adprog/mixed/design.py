"""From a formula and a table to the columns of a model."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
import patsy

from adprog.errors import InputError

DEGREES = {"linear": 1, "quadratic": 2, "cubic": 3, "spline": 3}
MOST_KNOTS = 200


def truncated_cubes(times: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """The spline's basis, along a new last axis."""
    beyond = np.maximum(times[..., None] - knots, 0)
    return beyond * beyond * beyond


def place_knots(times: np.ndarray, knots: int | Sequence[float]) -> np.ndarray:
    """A count is spread over the quantiles of the distinct times."""
    count = int(knots) if isinstance(knots, int | np.integer) else np.size(knots)
    if not 1 <= count <= MOST_KNOTS:
        raise InputError(f"knots takes 1 to {MOST_KNOTS} knots, as a count or a list.")
    if isinstance(knots, int | np.integer):
        return np.quantile(np.unique(times), np.linspace(0, 1, count + 2)[1:-1])
    placed = np.unique(np.asarray(knots, float))
    if np.ndim(knots) != 1 or not (times.min() < placed[0] and placed[-1] < times.max()):
        raise InputError(
            f"knots must be a whole number, or a list of times between {times.min():g} and "
            f"{times.max():g}."
        )
    return placed


class Design:
    """The fixed effects: the intercept, the powers of time, and the formula's other columns."""

    def __init__(
        self,
        formula: str,
        data: pd.DataFrame,
        group: str,
        time: str,
        degree: int,
        namespace: Mapping[str, Any],
    ) -> None:
        self.formula, self.group, self.time, self.degree = formula, group, time, degree
        with _formula_errors():
            terms = patsy.ModelDesc.from_formula(formula)
            left, right = _names_in(terms.lhs_termlist), _names_in(terms.rhs_termlist)
            self.outcomes, self.covariates = (
                [name for name, called in side.items() if name in data and not called]
                for side in (left, right)
            )
            others = (left | right).keys() - {*self.outcomes, *self.covariates}
            self._variables = {name: namespace[name] for name in others if name in namespace}
            if "|" in formula and group in self.covariates:
                raise InputError(
                    "Patient effects are set by group= and slope=, not in the formula."
                )
            if not self.outcomes:
                raise InputError(f"The formula '{formula}' needs a column of the data before a ~.")
            self.visits = self.read(data, [group, time, *self.outcomes, *self.covariates])
            if self.visits.empty:
                raise InputError(f"No visit has all of {', '.join(map(str, self.visits))}.")
            # patsy reads categories at once, and text one cell at a time.
            for name in self.visits[self.covariates].select_dtypes(exclude=["number", "bool"]):
                levels = self.visits[name].astype("category")
                self.visits[name] = levels.cat.remove_unused_categories()
            environment = patsy.EvalEnvironment([self._variables])
            outcome, columns = patsy.dmatrices(terms, self.visits, environment, NA_action="raise")
        if outcome.shape[1] != 1:
            raise InputError(f"The outcome of '{formula}' must be one column of numbers.")

        self._left, self._right = outcome.design_info, columns.design_info
        named = self._right.column_names
        self.powers = [time, f"{time}^2", f"{time}^3"][:degree]
        self._intercept = [i for i, name in enumerate(named) if name == "Intercept"]
        self._others = [i for i, name in enumerate(named) if name not in ("Intercept", time)]
        self.names = [*np.take(named, self._intercept).tolist(), *self.powers]
        self.names += [named[i] for i in self._others]
        self.times = self.visits[time].to_numpy()
        self.fixed, self.outcome = self.with_time(columns, self.times), np.asarray(outcome)[:, 0]
        if not (np.isfinite(self.fixed).all() and np.isfinite(self.outcome).all()):
            raise InputError(f"The formula '{formula}' gives an infinite value for some visit.")

    def read(self, table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        """The rows that have all of the named columns, numbered by position, in NumPy's types."""
        for name in columns:
            if (found := [*table.columns].count(name)) != 1:
                raise InputError(f"The data has {found or 'no'} columns named {name}.")
        chosen = table[[*dict.fromkeys(columns)]].reset_index(drop=True).dropna().infer_objects()
        plain = {k: v.numpy_dtype for k, v in chosen.dtypes.items() if hasattr(v, "numpy_dtype")}
        chosen = chosen.astype(plain) if plain else chosen
        fitted = getattr(self, "visits", chosen).select_dtypes("number").columns
        for name in chosen.columns.intersection([self.time, *fitted.difference([self.group])]):
            if len(chosen) and not pd.api.types.is_numeric_dtype(chosen[name]):
                raise InputError(f"{name} must be a column of numbers.")
            if np.isinf(chosen[name].to_numpy(float)).any():
                raise InputError(f"{name} has an infinite value.")
        return chosen.astype({self.time: float}) if self.time in chosen else chosen

    def formula_columns(self, visits: pd.DataFrame) -> np.ndarray:
        if not self._is_row_by_row:
            raise InputError(
                f"'{self.formula}' gives a visit other values in other company, so it cannot be "
                "applied to new rows. Use center() or standardize(), or make the column beforehand."
            )
        return self._evaluate(self._right, visits)

    def outcome_of(self, visits: pd.DataFrame) -> np.ndarray:
        return self._evaluate(self._left, visits)[:, 0]

    def with_time(self, formula_columns: np.ndarray, times: np.ndarray) -> np.ndarray:
        """(visits, names)"""
        columns = np.asarray(formula_columns)
        powers = np.vander(times, self.degree + 1, increasing=True)[:, 1:]
        return np.hstack([columns[:, self._intercept], powers, columns[:, self._others]])

    @cached_property
    def _is_row_by_row(self) -> bool:
        """Not so for a term such as I(x - x.mean())."""
        some = np.linspace(0, len(self.times) - 1, 4).astype(int)[1:]
        visits = self.visits.iloc[some]
        columns, outcome = self._evaluate(self._right, visits), self.outcome_of(visits)
        return (
            len(columns) == len(some)
            and np.allclose(self.with_time(columns, self.times[some]), self.fixed[some], atol=0)
            and np.allclose(outcome, self.outcome[some], atol=0)
        )

    def __getstate__(self) -> tuple[Any, ...]:
        """Neither patsy's objects nor modules can be pickled, so they are made again."""
        modules = {k: v.__name__ for k, v in self._variables.items() if isinstance(v, ModuleType)}
        arguments = self.formula, self.visits, self.group, self.time, self.degree
        return arguments, self._variables | modules, modules

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        arguments, variables, modules = state
        imported = {name: import_module(module) for name, module in modules.items()}
        Design.__init__(self, *arguments, namespace=variables | imported)  # type: ignore[misc]

    def _evaluate(self, side: patsy.DesignInfo, visits: pd.DataFrame) -> np.ndarray:
        if not len(visits):
            return np.empty((0, len(side.column_names)))
        coded = {}
        for name in self.visits.select_dtypes("category").columns.intersection(self.covariates):
            if name in visits:
                levels = self.visits[name].cat.categories
                if not visits[name].isin(levels).all():
                    raise InputError(f"{name} has a level that the model was not fitted on.")
                coded[name] = visits[name].astype("category").cat.set_categories(levels)
        with _formula_errors():
            return np.asarray(patsy.dmatrix(side, visits.assign(**coded), NA_action="raise"))


def _names_in(terms: list[patsy.Term]) -> dict[str, bool]:
    """What ``terms`` name, plainly or as Q("a name"), and whether each is only ever called."""
    found: dict[str, bool] = {}
    for factor in (factor for term in terms for factor in term.factors):
        nodes = [*ast.walk(ast.parse(factor.code))]
        calls = {node.func: node.args for node in nodes if isinstance(node, ast.Call)}
        for node in (node for node in nodes if isinstance(node, ast.Name)):
            found[node.id] = found.get(node.id, True) and node in calls
            quoted = calls.get(node, []) if node.id == "Q" else []
            found |= {str(each.value): False for each in quoted if isinstance(each, ast.Constant)}
    return found


@contextmanager
def _formula_errors() -> Iterator[None]:
    try:
        yield
    except (patsy.PatsyError, SyntaxError) as error:
        raise InputError(f"The formula cannot be used: {error}") from None
