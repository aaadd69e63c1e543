"""What every forecaster gives: a distribution on a score's legal values."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from adprog.errors import InputError

# A forecast is held as its quantiles at these normal scores, and is linear in between.
Z = np.linspace(-3.6, 3.6, 49)
EVEN = (np.arange(200) + 0.5) / 200  # chances over which a mean is taken


@dataclass(frozen=True)
class Scale:
    """The legal values: multiples of ``step`` from ``origin``, between ``low`` and ``high``."""

    low: float
    high: float
    step: float
    origin: float
    is_stated: bool = False  # whether the limits were given, and not read from the data

    @classmethod
    def of(cls, scores: np.ndarray, limits: tuple[float, float] | None) -> Self:
        """A continuous measure gets a step too fine to matter.

        Without ``limits``, an extreme where visits pile up is a limit, and so is zero for a
        measure that is never negative.
        """
        distinct, counts = np.unique(scores, return_counts=True)
        if len(distinct) < 2:
            raise InputError("The outcome has the same value at every visit.")
        if limits and not limits[0] <= distinct[0] < distinct[-1] <= limits[1]:
            raise InputError(
                f"The outcome runs from {distinct[0]:g} to {distinct[-1]:g}, which is outside "
                f"its range of {limits[0]:g} to {limits[1]:g}."
            )
        origin, gaps = distinct[counts.argmax()], np.diff(distinct)
        # From the closest deciles, so that neither a long tail nor a wild value coarsens it.
        deciles = np.diff(np.unique(np.quantile(distinct, np.linspace(0, 1, 11))))
        finest = 10 ** np.floor(np.log10(deciles.min() / 30))
        for step in (float(f"{each:.6g}") for each in (np.median(gaps), gaps.min())):
            steps = (scores - origin) / step
            if step >= finest and (np.abs(steps - steps.round()) < 0.02).mean() > 0.995:
                break
        else:
            origin, step = 0.0, finest
        if limits:
            return cls(float(limits[0]), float(limits[1]), step, float(origin), is_stated=True)
        piled = counts[[0, -1]] >= np.maximum(counts[[1, -2]] / 2, max(5, 0.02 * len(scores)))
        floor, ceiling = piled | (len(distinct) <= 3)
        low = distinct[0] if floor else 0.0 if distinct[0] >= 0 else -np.inf
        return cls(float(low), float(distinct[-1]) if ceiling else np.inf, step, float(origin))

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g} in steps of {self.step:g}"

    def nearest(self, values: np.ndarray) -> np.ndarray:
        stepped = self.origin + self.step * np.round((values - self.origin) / self.step)
        decimals = 6 - int(np.log10(self.step))
        return stepped.round(decimals).clip(self.low, self.high) + 0.0

    def cell(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ends of the stretch that rounds to each score, which is open at a limit."""
        below = np.where(scores <= self.low, -np.inf, scores - self.step / 2)
        return below, np.where(scores >= self.high, np.inf, scores + self.step / 2)


@dataclass(frozen=True)
class Distribution:
    """A forecast for each row. A score is the legal value nearest to a continuous one."""

    latent: np.ndarray  # (rows, len(Z)) quantiles of the continuous value
    scale: Scale

    def __len__(self) -> int:
        return len(self.latent)

    def quantile(self, probability: ArrayLike) -> np.ndarray:
        """(rows,) for one probability, and (rows, probabilities) for several."""
        return self.scale.nearest(resample(self.latent, Z, ndtri(probability)))

    def interval(self, level: float = 0.95) -> tuple[np.ndarray, np.ndarray]:
        """The central run of legal values whose chance, ends included, is nearest to ``level``.

        On a coarse scale, or at a limit, the usual pair of quantiles holds well over ``level``.
        """
        if not 0 < level < 1:
            raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level}.")
        tails = np.minimum((1 - level) / 2 * np.linspace(1, 4, 16), 0.5)
        lower, upper = self.quantile(tails), self.quantile(1 - tails)
        ends = self.scale.cell(lower)[0].T, self.scale.cell(upper)[1].T
        held = np.array(
            [self.below(high) - self.below(low) for low, high in zip(*ends, strict=True)]
        )
        best = np.arange(len(self)), np.abs(held - level).argmin(0)
        return lower[best], upper[best]

    def at_least(self, score: ArrayLike) -> np.ndarray:
        """The chance of ``score`` or more: one score for all rows, or one for each."""
        step, origin = self.scale.step, self.scale.origin
        first = origin + step * np.ceil((np.asarray(score, float) - origin) / step - 1e-6)
        chance = 1 - self.below(self.scale.cell(first)[0])
        return np.where(np.asarray(score) > self.scale.high, 0.0, chance)

    def at_most(self, score: ArrayLike) -> np.ndarray:
        """The chance of ``score`` or less."""
        return 1 - self.at_least(np.asarray(score, float) + 1e-3 * self.scale.step)

    def below(self, values: np.ndarray) -> np.ndarray:
        """The chance that each row's continuous value is under its one of ``values``."""
        values = np.broadcast_to(values, len(self))
        right = (self.latent < values[:, None]).sum(1).clip(1, len(Z) - 1)
        start, end = (self.latent[np.arange(len(self)), side] for side in (right - 1, right))
        share = (values - start) / np.maximum(end - start, 1e-9 * self.scale.step)
        return ndtr(Z[right - 1] + share * (Z[1] - Z[0]))

    def pit(self, scores: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The randomised probability integral transform, uniform for a calibrated forecaster."""
        least, most = map(self.below, self.scale.cell(scores))
        return least + rng.random(len(self)) * (most - least)

    def mean(self) -> np.ndarray:
        return self.quantile(EVEN).mean(1)

    def crps(self, scores: np.ndarray) -> np.ndarray:
        """The continuous ranked probability score, as twice the mean pinball loss."""
        errors = scores[:, None] - self.quantile(EVEN)
        return 2 * (errors * (EVEN - (errors < 0))).mean(1)


def resample(quantiles: np.ndarray, known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """``quantiles`` at ``known`` points, read at the ``wanted``: linear between them and beyond.

    ``wanted`` is shared by all rows, or else has a row for each.
    """
    left = (np.searchsorted(known, wanted) - 1).clip(0, len(known) - 2)
    share = (wanted - known[left]) / (known[left + 1] - known[left])
    rows = np.arange(len(left))[:, None] if quantiles.ndim == left.ndim == 2 else ...
    start = quantiles[rows, left]
    return start + share * (quantiles[rows, left + 1] - start)
