"""What GNOVA is given: the static inputs of Table A1 and the zero-filled sequence of scores."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from adprog.cohort.schema import LEVELS, SCORE_RANGES
from adprog.forecast.grid import HALF_VISITS, OUTCOMES, SLOTS, wide

EXTRAS = ("noise", "ventricles")
LIFELONG = ("sex", "education", "apoe4", "noise")
WHOLE = slice(0, 2 * SLOTS, 2)
StaticsFrom = Literal["carried", "attended"]


def covariates(outcome: str) -> list[str]:
    """The eight covariates of Table A1, which end with the other score."""
    others = [name for name in OUTCOMES if name != outcome]
    return ["age", "sex", "education", "bmi", "hypertension", "diagnosis", "apoe4", *others]


class Features:
    """One outcome's inputs for everybody on the grid, given any choice of input visits."""

    def __init__(self, grid: pd.DataFrame, outcome: str, spacing: float) -> None:
        self.top = SCORE_RANGES[outcome][1]
        self.scores = wide(grid, outcome).to_numpy(float)
        self.whole_scores = self.scores[:, WHOLE]
        present = [name for name in (*covariates(outcome), *EXTRAS) if name in grid]
        coded = [(name, level) for name in present for level in LEVELS.get(name, [None])]
        self._names = pd.Index([name for name, _ in coded])
        self._seen, self._carried = np.empty((2, *self.whole_scores.shape, len(coded)))
        for column, (name, level) in enumerate(coded):
            seen = _by_visit(grid, name, level, spacing)
            self._seen[..., column] = seen.iloc[:, WHOLE]
            self._carried[..., column] = seen.ffill(axis=1).iloc[:, WHOLE]

    def attended(self, inputs: Sequence[int]) -> np.ndarray:
        """(people, inputs): whether each input visit has a score."""
        return ~np.isnan(self.whole_scores[:, inputs])

    def sequence(self, inputs: Sequence[int]) -> np.ndarray:
        """(people, slots): scaled scores at the input visits, and zero elsewhere."""
        return np.nan_to_num(self.whole_scores / self.top) * np.isin(range(SLOTS), inputs)

    def statics(
        self,
        inputs: Sequence[int],
        training: np.ndarray,
        source: StaticsFrom = "carried",
        extra: str | None = None,
    ) -> pd.DataFrame:
        """Static inputs, each named by its covariate; scaled and imputed from ``training`` people.

        "carried" reads the first input visit, filled forward from earlier visits as in the
        paper. "attended" reads the first input visit that the person came to, and no other.
        """
        if source == "carried":
            values = self._carried[:, inputs[0]]
        else:
            first_attended = np.asarray(inputs)[self.attended(inputs).argmax(1)]
            values = self._seen[np.arange(len(first_attended)), first_attended]
        baseline = pd.DataFrame(self._seen[training, 0])
        largest = zip(self._names, baseline.max().replace(0, 1), strict=True)
        scale = [SCORE_RANGES[name][1] if name in SCORE_RANGES else most for name, most in largest]
        scaled = np.where(np.isnan(values), baseline.mean(), values) / scale
        # An input that no training person has at baseline was never learnt.
        learnt = pd.DataFrame(np.where(baseline.count() > 0, scaled, 0), columns=self._names)
        return learnt.loc[:, ~self._names.isin(set(EXTRAS) - {extra})]


def _by_visit(grid: pd.DataFrame, name: str, level: object, spacing: float) -> pd.DataFrame:
    """One input by person and half visit, wherever it is known without a look at other visits."""
    values = grid[name] if level is None else (grid[name] == level).where(grid[name].notna())
    seen = wide(grid.assign(value=values.astype(float)), "value")
    if name == "age":
        elapsed = spacing * HALF_VISITS
        at_baseline = (seen - elapsed).bfill(axis=1).iloc[:, 0].to_numpy()
        return pd.DataFrame(np.add.outer(at_baseline, elapsed))
    return seen.ffill(axis=1).bfill(axis=1) if name in LIFELONG else seen
