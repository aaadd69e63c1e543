"""The forecasting models. Each is a module with two functions:

``fit(people, setup)`` learns from `Histories`, and returns a `State`.
``quantiles(state, questions, setup)`` answers `Questions` with (questions, len(Z)) values.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from adprog.errors import InputError
from adprog.forecast import MODELS
from adprog.forecast.distribution import Scale
from adprog.forecast.encoding import Column

State = dict[str, Any]  # arrays and strings


def module(model: str) -> ModuleType:
    """Imported late, so that only a neural model waits for PyTorch."""
    if model not in MODELS:
        raise InputError(f"There is no model {model}. The models are {', '.join(MODELS)}.")
    return import_module(f"{__name__}.{model}")


@dataclass(frozen=True)
class Setup:
    """What a model is told besides the data."""

    model: str
    scale: Scale
    columns: list[Column]  # the outcome first
    start: float  # These four are in years: the first and last time of any training visit,
    end: float
    unit: float  # the standard deviation of those times,
    longest: float  # and the longest that anybody's outcome was followed.
    seed: int = 0
    effort: float = 1.0  # multiplies the length of training
    device: str = "cpu"
    progress: bool = False
    spacing: float | None = None  # years between GNOVA's slots; by default a tenth of the span
    without: str | None = None  # a part of gnova_plus to leave out, for its ablation

    def __post_init__(self) -> None:
        if (
            self.seed < 0
            or not 0 < self.effort <= 100
            or not (self.spacing is None or self.spacing > 0)
        ):
            raise InputError(
                "effort must lie in (0, 100], spacing above 0, and seed at 0 or above."
            )

    @property
    def measures(self) -> list[str]:
        return [*dict.fromkeys(each.name for each in self.columns)]

    @property
    def sources(self) -> np.ndarray:
        """The number of the measure that each column comes from."""
        return np.array([self.measures.index(each.name) for each in self.columns])

    def times(self, years: np.ndarray) -> np.ndarray:
        """On the models' clock, which is the same for a study of months and one of decades."""
        return (years - self.start) / self.unit

    def scores(self, values: np.ndarray) -> np.ndarray:
        """(rows, columns) of about unit size."""
        scored = [each.score(column) for each, column in zip(self.columns, values.T, strict=True)]
        return np.column_stack(scored).clip(-8, 8)
