"""Means over people, with their intervals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from adprog.privacy import FEWEST
from adprog.report.scores import LEVEL, Z

DRAWS = 1000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, from ``n`` people."""

    value: float
    low: float
    high: float
    n: int = 0

    @classmethod
    def exactly(cls, value: float) -> "Estimate":
        """A figure that describes this sample, and so has no interval."""
        return cls(value, value, value)

    def among(self, count: int) -> "Estimate":
        """A percentage with wider limits, so that ``count`` such hold at once (Bonferroni)."""
        factor = ndtri(1 - (1 - LEVEL) / 2 / count) / Z
        low, high = self.value + factor * (np.array([self.low, self.high]) - self.value)
        return replace(self, low=low, high=high).as_percentage()

    def as_percentage(self) -> "Estimate":
        low, high = np.clip([self.low, self.high], 0, 100)
        return replace(self, low=low, high=high)

    def __mul__(self, factor: float) -> "Estimate":
        low, high = sorted([factor * self.low, factor * self.high])
        return Estimate(factor * self.value, low, high, self.n)

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        """Less a number, or less an independent estimate (Zou and Donner 2008)."""
        if not isinstance(other, Estimate):
            other = Estimate.exactly(other)
        value = self.value - other.value
        below = np.hypot(self.value - self.low, other.high - other.value)
        above = np.hypot(self.high - self.value, other.value - other.low)
        return Estimate(value, value - below, value + above, self.n)

    def __truediv__(self, other: "Estimate") -> "Estimate":
        """Over an independent estimate, with Fieller's limits for symmetric intervals."""
        top, bottom = (each.value**2 - ((each.high - each.low) / 2) ** 2 for each in (self, other))
        if bottom <= 0:
            return Estimate(self.value / other.value, -np.inf, np.inf, self.n)
        product = self.value * other.value
        root = np.sqrt(max(product**2 - top * bottom, 0))
        limits = (product - root) / bottom, (product + root) / bottom
        return Estimate(self.value / other.value, *limits, self.n)

    def __str__(self) -> str:
        if np.isnan(self.value):
            return "–"
        size = max(-self.low, self.high)
        decimals = 3 if size < 0.1 else 2 if size <= 200 else 0
        if 1e-9 < size < 0.005:
            decimals = 2 - int(np.log10(size))
        if self.low == self.high:
            return f"{self.value:z.{decimals if self.value else 0}f}"
        return "{0:z.{3}f} [{1:z.{3}f}, {2:z.{3}f}]".format(
            self.value, self.low, self.high, decimals
        )


def bootstrap(
    values: pd.Series | pd.DataFrame, statistic: Callable[..., np.ndarray] = lambda mean: mean
) -> Estimate:
    """A function of the columns' means, with a percentile interval from resampling people.

    Parameters
    ----------
    values
        A row a visit, with ``person`` in the index. NaN is left out of its column's mean.
    statistic
        Takes each column's mean as an argument, elementwise over draws.
    """
    by_person = pd.DataFrame(values).dropna(how="all").astype(float).groupby(level="person")
    totals = np.stack([by_person.sum(), by_person.count()], axis=1)  # (people, 2, columns)
    people = len(totals)
    if (totals[:, 1] > 0).sum(0).min() < FEWEST:
        return Estimate(np.nan, np.nan, np.nan, people)
    resampled = [np.tensordot(block, totals, 1) for block in _times_drawn(people)]
    sums, counts = np.concatenate([totals.sum(0)[None], *resampled]).transpose(1, 2, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        value, *draws = statistic(*sums / counts)
    low, high = pd.Series(draws).quantile([(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return Estimate(value, low, high, people)


@lru_cache(maxsize=4)
def _times_drawn(people: int) -> list[np.ndarray]:
    """(draws, people): how often each is in each resample. In blocks, which bound the memory."""
    rng = np.random.default_rng(0)
    blocks = np.array_split(range(DRAWS), min(DRAWS, 1 + people // 500))
    drawn = (rng.integers(people, size=(people, len(block))).T for block in blocks)
    return [
        np.array([np.bincount(row, minlength=people) for row in each], np.uint8) for each in drawn
    ]


def difference(first: pd.Series, second: pd.Series) -> Estimate:
    """One mean less another. A person who is in both is resampled in both."""
    return bootstrap(pd.concat([first, second], axis=1), np.subtract)


def slope(x: pd.Series, y: pd.Series) -> Estimate:
    """The least-squares slope of ``y`` on ``x``, resampling people."""
    moments = pd.DataFrame({"x": x, "y": y, "xx": x * x, "xy": x * y})
    return bootstrap(moments, lambda x, y, xx, xy: (xy - x * y) / (xx - x * x))


def over_folds(differences: pd.Series) -> Estimate:
    """The mean of paired ``differences`` (indexed by fold and person), with a t interval.

    Each fold has its own people and its own models, so unlike a bootstrap of people this also
    counts the luck of training.
    """
    differences = differences.dropna()
    people = differences.index.get_level_values("person").nunique()
    if people < FEWEST:
        return Estimate(np.nan, np.nan, np.nan, people)
    return replace(student(differences.groupby(level="fold").mean()), n=people)


def student(values: pd.Series) -> Estimate:
    """The mean of independent ``values``, with a t interval."""
    mean, half_width = values.mean(), stdtrit(values.count() - 1, (1 + LEVEL) / 2) * values.sem()
    return Estimate(mean, mean - half_width, mean + half_width)


def wilson(covered: pd.Series) -> Estimate:
    """A percentage with Wilson's limits. ``covered`` is from 0 to 100, once for each person."""
    n, share = len(covered), covered.mean() / 100
    if n < FEWEST:
        return Estimate(np.nan, np.nan, np.nan, n)
    centre = (share + Z**2 / (2 * n)) / (1 + Z**2 / n)
    half_width = Z * np.sqrt(share * (1 - share) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    return Estimate(100 * share, 100 * (centre - half_width), 100 * (centre + half_width), n)


def coverage(covered: pd.Series) -> Estimate:
    """The percentage of visits that are ``covered`` (0 or 100), resampling people.

    A bootstrap of almost no misses is far too sure, so Wilson's limits over people then serve.
    """
    by_person = covered.groupby(level="person").mean()
    return bootstrap(covered) if (by_person < 100).sum() >= FEWEST else wilson(by_person)
