import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from adprog.report import metrics, scores
from adprog.report.metrics import Estimate


def by_person(values, person=None):
    return pd.Series(
        values, pd.Index(range(len(values)) if person is None else person, name="person")
    )


@pytest.mark.parametrize(("truth", "mean", "sd"), [(0, 0, 1), (3, 1, 0.5), (-2, 4, 3)])
def test_crps_is_its_defining_integral(truth, mean, sd):
    below, _ = integrate.quad(lambda x: stats.norm.cdf(x, mean, sd) ** 2, -50, truth)
    above, _ = integrate.quad(lambda x: stats.norm.sf(x, mean, sd) ** 2, truth, 50)
    assert scores.crps(truth, mean, sd) == pytest.approx(below + above)


def test_scores_of_a_hit_and_a_miss():
    rows = pd.DataFrame({"truth": [1, 5], "mean": 2.0, "sd": 2 / 1.959964, "last_value": 4})
    expected = {
        "bias": [1, -3],
        "error": [1, 3],
        "last_value_error": [3, 1],
        "covered": [100, 0],
        "width": [4, 4],
        "interval_score": [4, 44],
    }
    for name, values in expected.items():
        assert scores.with_scores(rows)[name].tolist() == pytest.approx(values, abs=1e-4)


def test_wilson_limits_match_statsmodels():
    estimate = metrics.wilson(pd.Series([100] * 93 + [0] * 20))
    expected = 100 * np.array(proportion_confint(93, 113, method="wilson"))
    assert [estimate.low, estimate.high] == pytest.approx(expected)


def test_no_miss_in_twenty_people_does_not_rule_out_95_percent():
    estimate = metrics.coverage(by_person([100.0] * 80, np.arange(20).repeat(4)))
    assert estimate.low == pytest.approx(100 * proportion_confint(20, 20, method="wilson")[0])


def test_a_difference_of_shares_is_newcombes():
    first, second = (metrics.wilson(pd.Series([100] * k + [0] * (50 - k))) for k in (50, 41))
    expected = confint_proportions_2indep(50, 50, 41, 50, method="newcomb")
    estimate = first - second
    assert [estimate.low, estimate.high] == pytest.approx(100 * np.array(expected))
    assert (first - 95).high == pytest.approx(5)


def test_the_bootstrap_resamples_people_and_not_visits():
    values = np.random.default_rng(0).normal(size=400)
    estimate = metrics.bootstrap(by_person(values.repeat(9), np.arange(400).repeat(9)))
    assert (estimate.value, estimate.n) == (pytest.approx(values.mean()), 400)
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * stats.sem(values), rel=0.1)


def test_a_difference_is_paired():
    first = by_person(np.random.default_rng(0).normal(0, 100, 50))
    estimate = metrics.difference(first + 1, first)
    assert [estimate.low, estimate.high] == pytest.approx([1, 1])


def test_a_slope_matches_least_squares():
    x, noise = np.random.default_rng(0).normal(size=(2, 500))
    estimate, expected = (
        metrics.slope(by_person(x), by_person(2 * x + noise)),
        stats.linregress(x, 2 * x + noise),
    )
    assert estimate.value == pytest.approx(expected.slope)
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * expected.stderr, rel=0.15)


def test_an_interval_over_folds_is_students():
    values = np.random.default_rng(0).normal(size=(5, 10))
    index = pd.MultiIndex.from_arrays([np.arange(50) // 10, range(50)], names=["fold", "person"])
    estimate = metrics.over_folds(pd.Series(values.ravel(), index))
    expected = stats.ttest_1samp(values.mean(1), 0).confidence_interval()
    assert [estimate.low, estimate.high] == pytest.approx(expected)


@pytest.mark.parametrize("people", [0, 4])
@pytest.mark.parametrize("estimator", [metrics.bootstrap, metrics.wilson])
def test_nothing_is_estimated_from_a_few_people(estimator, people):
    assert str(estimator(by_person([100.0] * people))) == "–"


def test_a_ratios_limits_hold_it_95_times_in_100():
    tops, bottoms = np.random.default_rng(0).normal([1, -5], 1, (4000, 2)).T
    ratios = [
        Estimate(top, top - 1.96, top + 1.96) / Estimate(bottom, bottom - 1.96, bottom + 1.96)
        for top, bottom in zip(tops, bottoms, strict=True)
    ]
    assert np.mean([each.low < -0.2 < each.high for each in ratios]) == pytest.approx(
        0.95, abs=0.01
    )
