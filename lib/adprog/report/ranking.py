"""How well risks rank cases above controls, under many weightings of the people at once."""

from functools import cached_property

import numpy as np

SENSITIVITY = 0.6  # at which the flag rate is read


class Ranking:
    """``risks`` and ``is_case`` are (people,), and ``weights`` is (people, weightings).

    Each metric is (weightings,). The thresholds are the cases' own risks, and a tie is flagged.
    """

    def __init__(self, risks: np.ndarray, is_case: np.ndarray, weights: np.ndarray) -> None:
        order = np.argsort(-risks, kind="stable")
        cases, controls = order[is_case[order]], order[~is_case[order]]
        self._cuts, self._cases = -risks[cases], weights[cases]
        above = np.zeros((len(controls) + 1, weights.shape[1]), weights.dtype)
        np.cumsum(weights[controls], 0, out=above[1:])
        self._clearly_false, self._false = (
            above[np.searchsorted(-risks[controls], self._cuts, side)] for side in ("left", "right")
        )
        self._all_cases, self._all_controls = self._cases.sum(0), above[-1]

    @cached_property
    def _true(self) -> np.ndarray:
        return self._cases.cumsum(0)[np.searchsorted(self._cuts, self._cuts, "right") - 1]

    def auroc(self) -> np.ndarray:
        outranked = (self._cases * (self._false + self._clearly_false)).sum(0) / 2
        return 1 - outranked / (self._all_cases * self._all_controls)

    def average_precision(self) -> np.ndarray:
        precision = self._true / (self._true + self._false).clip(min=1e-9)
        return (self._cases * precision).sum(0) / self._all_cases

    def f_score(self) -> np.ndarray:
        """At the threshold with the best geometric mean of sensitivity and specificity."""
        products = self._true * (self._all_controls - self._false)
        best = products.argmax(0), np.arange(products.shape[1])
        true, false = self._true[best], self._false[best]
        return 2 * true / (true + false + self._all_cases)

    def flag_rate(self) -> np.ndarray:
        """The share of everybody to flag for `SENSITIVITY`, taking a random part of any tie."""
        wanted = SENSITIVITY * self._all_cases
        reached = (self._true >= wanted - 1e-4).argmax(0), np.arange(len(wanted))
        tied_from = np.searchsorted(self._cuts, self._cuts, "left")
        clearly_true = (self._cases.cumsum(0) - self._cases)[tied_from][reached]
        part = (wanted - clearly_true) / (self._true[reached] - clearly_true)
        false = (1 - part) * self._clearly_false[reached] + part * self._false[reached]
        return (wanted + false) / (self._all_cases + self._all_controls)
