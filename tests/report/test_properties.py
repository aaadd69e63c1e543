"""What must hold of the metrics on any data."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from adprog.forecast.distribution import Distribution, Scale, Z
from adprog.report.metrics import bootstrap, coverage, difference
from adprog.report.scores import crps, interval_score

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
numbers, spreads = st.floats(-30, 30), st.floats(0.1, 10)
people = st.lists(st.lists(numbers, min_size=1, max_size=4), min_size=5, max_size=20)


def by_person(visits):
    return pd.Series(visits).explode().astype(float).rename_axis("person")


@seeded
@given(people, numbers, spreads, st.integers(0, 99))
def test_a_bootstrap_follows_the_units_and_ignores_row_order(visits, shift, factor, order):
    values = by_person(visits)
    found, moved = (
        bootstrap(values),
        bootstrap((factor * values + shift).sample(frac=1, random_state=order)),
    )
    assert found.value == pytest.approx(values.mean(), abs=1e-9)
    assert values.min() - 1e-9 <= found.low <= found.high <= values.max() + 1e-9
    expected = factor * np.array([found.value, found.low, found.high]) + shift
    assert [moved.value, moved.low, moved.high] == pytest.approx(expected, abs=1e-8)


@seeded
@given(people, numbers)
def test_repeated_visits_add_no_certainty_and_a_paired_shift_has_none_to_add(visits, shift):
    once, twice = bootstrap(by_person(visits)), bootstrap(by_person([2 * each for each in visits]))
    assert [once.low, once.high] == pytest.approx([twice.low, twice.high], abs=1e-9)
    paired = difference(by_person(visits) + shift, by_person(visits))
    assert [paired.low, paired.high] == pytest.approx([shift, shift], abs=1e-9)


@seeded
@given(people, numbers)
def test_coverage_is_a_percentage_that_is_never_certain(visits, cut):
    found = coverage(100.0 * (by_person(visits) > cut))
    assert -1e-9 <= found.low <= found.high <= 100 + 1e-9
    assert found.low < 100


@seeded
@given(numbers, numbers, spreads)
def test_crps_is_its_integral(truth, mean, sd):
    normal = stats.norm(mean, sd)
    grid = np.linspace(0, 130, 20_000)
    integral = integrate.simpson(normal.cdf(truth - grid) ** 2 + normal.sf(truth + grid) ** 2, grid)
    assert crps(truth, mean, sd) == pytest.approx(integral, rel=1e-3)


@seeded
@given(numbers, numbers, spreads)
def test_the_interval_score_is_two_pinball_losses(truth, lower, width):
    losses = [
        (truth - end) * (p - (truth < end)) for end, p in [(lower, 0.025), (lower + width, 0.975)]
    ]
    found = interval_score(*(pd.Series([each]) for each in (truth, lower, lower + width)))
    assert found.item() == pytest.approx(40 * sum(losses), abs=1e-8)


@seeded
@given(numbers, spreads, st.floats(0.05, 0.999))
def test_a_forecasts_chances_and_quantiles_agree(mean, sd, level):
    forecast = Distribution((mean + sd * Z)[None], Scale(0, 18, 0.5, 0))
    (lower,), (upper,) = forecast.interval(level)
    assert 0 <= lower <= forecast.quantile(0.5).item() <= upper <= 18
    score = forecast.quantile(level)
    assert forecast.at_most(score - 0.5) - 1e-9 <= level <= forecast.at_most(score) + 1e-9
