"""The two ways to get an interval, in one form.

Replicate 0 is the estimate: the mean over the six folds' models. As published, the others are the
folds themselves. Corrected, they are bootstrap samples of matched sets. So any contrast can be
taken replicate by replicate.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from adprog.ehr.records import FOLDS
from adprog.report.ranking import Ranking

LOGITS = [f"fold_{fold}" for fold in range(FOLDS)]


class Replicates:
    """No metric is given for under ``fewest`` cases, or in a small cohort under half of them."""

    def __init__(self, people: pd.DataFrame, corrected: bool, draws: int, fewest: int) -> None:
        self._sets, names = pd.factorize(people["matched_set"].where(people["fold"] == FOLDS))
        self.people, self.corrected, self.fewest = people, corrected, min(fewest, len(names) // 2)
        chances = np.full(len(names), 1 / len(names))
        drawn = np.random.default_rng(0).multinomial(len(names), chances, draws * corrected)
        self._weights = np.c_[np.ones(len(names)), drawn.T].astype(np.float32)
        controls = people.groupby("matched_set")["is_case"].transform("size") - 1
        evened = (~people["is_case"]).sum() / people["is_case"].sum() / controls
        self._evened = np.where(corrected, evened, 1).astype(np.float32)

    def weights(self, person: np.ndarray, is_case: np.ndarray | None = None) -> np.ndarray:
        """(people, weightings). With ``is_case``, for a comparison of the arms.

        Corrected, the controls of every set then weigh the same in all. Otherwise whatever makes
        controls scarce, such as an early index date, would pass for a sign of being a case.
        """
        weights = self._weights[self._sets[person]]
        if is_case is None:
            return weights
        return weights * np.where(is_case, 1, self._evened[person])[:, None]

    def over_folds(self, each_fold: Iterable[np.ndarray]) -> np.ndarray:
        """(replicates,) from each fold's value under each of the weightings."""
        with np.errstate(divide="ignore", invalid="ignore"):
            values = np.array([*each_fold], float)
        return values.mean(0) if self.corrected else np.r_[values.mean(), values[:, 0]]

    def enough(self, person: np.ndarray, is_case: np.ndarray) -> bool:
        return min(len(np.unique(person[arm])) for arm in (is_case, ~is_case)) >= self.fewest

    def rank(
        self, rows: pd.DataFrame, *metrics: Callable[[Ranking], np.ndarray]
    ) -> dict[str, Any] | None:
        """Each metric of ``rows``, which have person, is_case and `LOGITS`."""
        person, is_case = rows["person"].to_numpy(), rows["is_case"].to_numpy()
        if not self.enough(person, is_case):
            return None
        weights = self.weights(person, is_case)
        rankings = [Ranking(risks, is_case, weights) for risks in rows[LOGITS].to_numpy().T]
        counts = {"cases": len(np.unique(person[is_case])), "people": len(np.unique(person))}
        return counts | {each.__name__: self.over_folds(map(each, rankings)) for each in metrics}


def stacked(cells: Mapping[Any, Mapping[str, Any] | None], *keys: str) -> pd.DataFrame:
    """A row for each replicate of each cell that has any."""
    parts = {key: pd.DataFrame(cell) for key, cell in cells.items() if cell}
    if not parts:
        return pd.DataFrame(columns=[*keys, "replicate"])
    return pd.concat(parts, names=[*keys, "replicate"]).reset_index()
