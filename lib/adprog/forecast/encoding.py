"""From a table of visits to numbers of a size that any model can learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from adprog.errors import InputError
from adprog.forecast.distribution import resample

MOST_LEVELS = 30
WILD = 4  # So many values at either end have no say in the knots.


@dataclass(frozen=True)
class Column:
    """A numeric measure, or whether a measure has the text ``level``.

    ``knots`` map to ``scores``, half way between standard and normal scores. That tames a long
    tail, and stretches a test's ceiling, where a point means more.
    """

    name: str
    level: str | None
    extremes: tuple[float, float]
    knots: list[float]
    scores: list[float]

    @classmethod
    def of(cls, name: str, level: str | None, values: np.ndarray) -> Self:
        known = np.sort(values[~np.isnan(values)])
        extremes = float(known[0]), float(known[-1])
        places = (ndtr(np.linspace(-2.5, 2.5, 9)) * len(known)).astype(int)
        margin = min(WILD, len(known) // 4)
        knots = np.unique(known[places.clip(margin, len(known) - 1 - margin)])
        knots = knots if len(knots) > 1 else np.array(extremes)
        tamed = known.clip(knots[0], knots[-1])
        ranks = np.searchsorted(known, knots, "left") + np.searchsorted(known, knots, "right")
        scores = (ndtri(ranks / (2 * len(known))) + (knots - tamed.mean()) / tamed.std()) / 2
        if len(knots) == 2:  # A rare level would otherwise be a huge input.
            scores = (knots - tamed.mean()) / max(tamed.std(), np.ptp(knots) / 3)
        return cls(name, level, extremes, knots.tolist(), scores.tolist())

    def score(self, values: np.ndarray) -> np.ndarray:
        return resample(np.array(self.scores), np.array(self.knots), values)

    def value(self, scores: np.ndarray) -> np.ndarray:
        return resample(np.array(self.knots), np.array(self.scores), scores)


def learn_columns(visits: pd.DataFrame, names: Sequence[str]) -> list[Column]:
    """A column for each numeric measure, and for the levels of each other one, if it varies."""
    columns = []
    for name in (name for name in names if visits[name].nunique() > 1):
        levels: Sequence[str | None] = [None]
        if not pd.api.types.is_numeric_dtype(visits[name].infer_objects()):
            levels = sorted(visits[name].dropna().astype(str).unique())
        if len(levels) > MOST_LEVELS:
            raise InputError(f"{name} is text with over {MOST_LEVELS} levels. Is it a measure?")
        columns += [Column.of(name, level, _numbers(visits, name, level)) for level in levels]
    return columns


def read_columns(visits: pd.DataFrame, columns: Sequence[Column]) -> np.ndarray:
    """(visits, columns). An absent measure, or a level not met in training, is missing."""
    values = np.column_stack([_numbers(visits, each.name, each.level) for each in columns])
    for name in {each.name for each in columns if each.level is not None}:
        levels = [each.name == name for each in columns]
        values[np.ix_(values[:, levels].sum(1) == 0, levels)] = np.nan
    return values


def numbers(visits: pd.DataFrame, name: str) -> np.ndarray:
    if name not in visits or visits[name].isna().all():
        return np.full(len(visits), np.nan)
    if not pd.api.types.is_numeric_dtype(cells := visits[name].infer_objects()):
        raise InputError(f"{name} must be a column of numbers.")
    values = cells.to_numpy(float, na_value=np.nan)
    if np.isinf(values).any():
        raise InputError(f"{name} has an infinite value.")
    return values


def _numbers(visits: pd.DataFrame, name: str, level: str | None) -> np.ndarray:
    if level is None or name not in visits:
        return numbers(visits, name)
    return np.where(visits[name].isna(), np.nan, visits[name].astype(str) == level)
