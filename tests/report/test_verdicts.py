import math

import pytest

from adprog.report.metrics import Estimate
from adprog.report.verdicts import Criterion, Reversed, verdict


@pytest.mark.parametrize(
    ("kind", "low", "high", "expected"),
    [
        ("above", 3.1, 9, "holds"),
        ("above", -1, 2.9, "fails"),
        ("above", 2, 4, "inconclusive"),
        ("above", 3, 3, "inconclusive"),
        ("below", -9, 2.9, "holds"),
        ("below", 3.1, 9, "fails"),
        ("below", 2, 4, "inconclusive"),
        ("within", -2.9, 2.9, "holds"),
        ("within", 3.1, 4, "fails"),
        ("within", -4, -3.1, "fails"),
        ("within", -4, 0, "inconclusive"),
        ("above", math.nan, math.nan, "inconclusive"),
    ],
)
def test_a_criterion_needs_the_whole_interval(kind, low, high, expected):
    estimate = Estimate((low + high) / 2, low, high)
    assert Criterion(kind, 3).test(estimate) == expected
    opposite = {"holds": "fails", "fails": "holds"}.get(expected, expected)
    assert Criterion(kind, 3).test(Reversed(estimate)) == opposite


@pytest.mark.parametrize(
    ("parts", "synthetic", "testable", "expected"),
    [
        (["holds", "holds"], True, "yes", "holds"),
        (["holds", "inconclusive"], True, "partly", "inconclusive"),
        (["holds", "inconclusive", "fails"], True, "yes", "fails"),
        ([], False, "yes", "inconclusive"),
        (["holds"], True, "circular", "planted"),
        (["fails"], True, "circular", "fails"),
        (["holds"], False, "circular", "holds"),
        (["holds"], True, "no", "needs real data"),
        (["holds"], False, "no", "holds"),
    ],
)
def test_parts_make_a_verdict(parts, synthetic, testable, expected):
    assert verdict(parts, synthetic, testable) == expected
