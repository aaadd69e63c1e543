"""From a claim's criterion and its evidence to a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from adprog.report.metrics import Estimate

Kind = Literal["above", "below", "within"]
Verdict = Literal["holds", "fails", "inconclusive", "planted", "needs real data"]


@dataclass(frozen=True)
class Reversed:
    """An estimate that must lie on the other side of its criterion's threshold."""

    estimate: Estimate

    def __str__(self) -> str:
        return str(self.estimate)


@dataclass(frozen=True)
class Criterion:
    kind: Kind
    threshold: float

    def __str__(self) -> str:
        sign = "±" if self.kind == "within" else ""
        return f"each figure, with any 95% interval, lies {self.kind} {sign}{self.threshold:g}"

    def test(self, evidence: Estimate | Reversed) -> Verdict:
        """Holds or fails only when the whole interval is on one side. NaN is on neither."""
        if isinstance(evidence, Reversed):
            opposite: dict[Verdict, Verdict] = {"holds": "fails", "fails": "holds"}
            return opposite.get(self.test(evidence.estimate), "inconclusive")
        least, most = {
            "above": (self.threshold, float("inf")),
            "below": (-float("inf"), self.threshold),
            "within": (-self.threshold, self.threshold),
        }[self.kind]
        if least < evidence.low and evidence.high < most:
            return "holds"
        return "fails" if evidence.high < least or evidence.low > most else "inconclusive"


def verdict(parts: Iterable[Verdict], synthetic: bool, synthetic_testable: str) -> Verdict:
    """A claim fails if any part fails, and holds if all do.

    ``synthetic_testable`` is from the claim list. "no" cannot be judged on synthetic data, and
    "circular" can only be found there because the generator put it in.
    """
    found = set(parts)
    if synthetic and synthetic_testable == "no":
        return "needs real data"
    if "fails" in found:
        return "fails"
    if found != {"holds"}:
        return "inconclusive"
    return "planted" if synthetic and synthetic_testable == "circular" else "holds"
