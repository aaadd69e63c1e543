import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from adprog import mixed
from adprog.errors import InputError
from adprog.mixed import newton

SPLINE = {"time": "age", "mean": "spline", "serial": True}


@pytest.fixture(scope="module")
def data(cohort):
    return cohort(serial=1.5, wave=2)


@pytest.fixture(scope="module")
def result(data):
    return mixed.fit("y ~ site + x", data, **SPLINE)


def test_the_false_optimum_at_zero_is_there_and_is_passed(data, result):
    at_zero, beside = result.spline_profile([0, 1e-7])
    assert beside < at_zero < result.log_likelihood - 10
    assert result.effective_df > 9


def test_row_order_index_and_dtypes_make_no_difference(data, result):
    text = data.assign(patient_id="p" + data["patient_id"].astype(str))
    messy = text.convert_dtypes().sample(frac=1, random_state=0).set_axis([7] * len(data))
    other = mixed.fit("y ~ site + x", messy, **SPLINE)
    assert other.log_likelihood == pytest.approx(result.log_likelihood, abs=1e-6)
    assert_allclose(other.predict(text, messy), result.predict(data, data), rtol=1e-4)


def test_units_make_no_difference(data, result):
    scaled = data.assign(y=4e4 + 1e4 * data["y"], age=365.25 * data["age"], x=data["x"] * 1e6)
    other = mixed.fit("y ~ site + x", scaled, **SPLINE)
    assert other.log_likelihood + len(data) * np.log(1e4) == pytest.approx(result.log_likelihood)
    assert_allclose(other.knots, 365.25 * result.knots)
    assert_allclose(other.predict(scaled)["sd"], 1e4 * result.predict(data)["sd"], rtol=1e-4)


def test_time_can_be_a_calendar_year(data):
    first, second = (
        mixed.fit("y ~ x", data.assign(years=data["years"] + origin), mean="cubic", slope=True)
        for origin in (0, 2010)
    )
    assert first.log_likelihood == pytest.approx(second.log_likelihood, abs=1e-4)


def test_missing_values_drop_only_the_visits_that_need_them(data):
    holes = data.assign(unused=np.nan, C=np.nan, x=data["x"].mask(data["site"] == "a"))
    result = mixed.fit("y ~ C(site) + x", holes)
    assert result.n_dropped == (data["site"] == "a").sum()
    assert result.summary().index.tolist() == ["Intercept", "years", "C(site)[T.c]", "x"]
    assert result.predict(holes)["mean"].isna().equals(holes["x"].isna())


def test_formulas_take_transforms_quoted_names_and_local_functions(data):
    def halved(values):
        return values / 2

    named = mixed.fit("np.log(y) ~ halved(Q('my x')) + years", data.rename(columns={"x": "my x"}))
    plain = mixed.fit("z ~ x", data.assign(z=np.log(data["y"])))
    assert_allclose(named.summary()["estimate"], plain.summary()["estimate"] * [1, 1, 2], 1e-6)


def test_a_curve_follows_time_into_an_interaction(data):
    result = mixed.fit("y ~ years * site", data)
    estimates, shares = result.summary()["estimate"], data["site"].value_counts(normalize=True)
    expected = estimates["years"] + sum(shares[s] * estimates[f"years:site[T.{s}]"] for s in "bc")
    assert_allclose(result.curve([0, 3], derivative=True)["estimate"], expected)


def test_a_collinear_covariate_is_named_and_left_out(data, result):
    doubled = data.assign(twice=2 * data["x"] + 1, constant=5.0)
    with pytest.warns(UserWarning, match="(twice|constant) is collinear"):
        other = mixed.fit("y ~ site + x + twice + constant", doubled, **SPLINE)
    assert other.summary().loc[["twice", "constant"]].isna().all(axis=None)
    assert (other.aic, other.n_parameters) == (pytest.approx(result.aic), result.n_parameters)


def test_variances_reach_zero_exactly():
    """Every patient's errors sum to zero, so nothing is left to lie between patients."""
    errors = np.random.default_rng(0).normal(size=(80, 4))
    errors -= errors.mean(1, keepdims=True)
    person, years = np.indices(errors.shape).reshape(2, -1)
    data = pd.DataFrame({"patient_id": person, "years": years, "y": errors.ravel()})
    result = mixed.fit("y ~ 1", data, serial=True)
    residuals = data["y"] - np.polyval(np.polyfit(years, data["y"], 1), years)
    assert result.variance_components[["intercept", "serial"]].tolist() == [0, 0]
    assert result.variance_components["noise"] == pytest.approx(residuals.var(ddof=0), rel=1e-4)


def test_two_visits_on_one_day_show_the_noise(cohort):
    once = cohort(people=400, serial=3, noise=0)
    twice = pd.concat([once, once])
    twice["y"] += np.random.default_rng(0).normal(0, 0.5, len(twice))
    found = mixed.fit("y ~ x", twice, time="age", serial=True).variance_components
    assert found["noise"] == pytest.approx(0.25, rel=0.1)
    assert found[["serial", "range"]].tolist() == pytest.approx([9, 2], rel=0.3)


def test_an_unbounded_likelihood_is_not_returned_as_a_fit(data):
    with pytest.raises(mixed.ConvergenceError, match="twice"):
        mixed.fit("y ~ x", pd.concat([data, data]), serial=True)


def test_a_search_that_ends_early_is_not_returned_as_a_fit(data, monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 1)
    with pytest.raises(mixed.ConvergenceError, match="still rising"):
        mixed.fit("y ~ x", data, **SPLINE)


@pytest.mark.parametrize(
    ("formula", "changes", "options", "message"),
    [
        ("y ~ wieght", {}, {}, "wieght"),
        ("why ~ x", {}, {}, "needs a column of the data before"),
        ("y ~ x +", {}, {}, "formula cannot be used"),
        ("site ~ x", {}, {}, "one column of numbers"),
        ("y ~ x", {}, {"group": "who"}, "no columns named who"),
        ("y ~ x", {}, {"time": "site"}, "site must be a column of numbers"),
        ("y ~ x", {}, {"mean": "quartic"}, "mean must be one of"),
        ("y ~ x", {}, {"mean": "spline", "knots": [70]}, "times between 0 and"),
        ("y ~ x", {}, {"mean": "spline", "knots": 0}, "1 to 200"),
        ("y ~ x", {}, {"mean": "spline", "knots": 2.5}, "whole number"),
        ("y ~ x", {"x": np.nan}, {}, "No visit has all of"),
        ("y ~ x", {"x": np.inf}, {}, "infinite"),
        ("y ~ x", {"y": 3.0}, {}, "does not vary"),
        ("y ~ x", {"years": 1 * (pd.col("years") > 2)}, {"mean": "cubic"}, "varies too little"),
        ("y ~ x", {"patient_id": pd.col("x")}, {}, "one with two visits"),
        ("y ~ x", {"patient_id": 1}, {}, "several patients"),
    ],
)
def test_bad_input_is_named(data, formula, changes, options, message):
    with pytest.raises(InputError, match=message):
        mixed.fit(formula, data.assign(**changes), **options)


def test_a_group_too_large_to_be_a_patient_is_refused(cohort):
    with pytest.raises(InputError, match="over 2000 visits"):
        mixed.fit("y ~ x", cohort(people=2000), group="site")


@pytest.mark.parametrize(
    ("changes", "level", "message"),
    [
        ({"site": "z"}, 0.95, "site has a level"),
        ({"patient_id": pd.col("patient_id").astype(str)}, 0.95, "numbers in one table"),
        ({}, 95, "between 0 and 1"),
    ],
)
def test_a_prediction_that_would_mislead_is_refused(data, result, changes, level, message):
    with pytest.raises(InputError, match=message):
        result.predict(data.assign(**changes), history=data, level=level)


def test_no_targets_and_no_history(data, result):
    assert result.predict(data.head(0), data).empty
    assert_allclose(result.predict(data, history=data.head(0)), result.predict(data))


def test_a_term_that_depends_on_other_rows_is_not_applied_to_new_ones(cohort):
    data = cohort()
    with pytest.raises(InputError, match="center"):
        mixed.fit("y ~ I(x - x.mean())", data).predict(data[:1])
    centred, plain = (mixed.fit(f"y ~ {x}", data).predict(data[:1]) for x in ("center(x)", "x"))
    pd.testing.assert_frame_equal(centred, plain)


def test_nullable_and_object_columns_read_as_plain_ones(cohort):
    data = cohort().eval("w = patient_id % 3").eval("old = age > 75")
    data.loc[3, "x"] = np.nan
    odd = data.convert_dtypes().assign(x=data["x"].astype(object).fillna(pd.NA))
    ours, plain = (mixed.fit("y ~ C(w) + old + x", each).predict(each) for each in (odd, data))
    pd.testing.assert_frame_equal(ours, plain)


def test_a_result_survives_pickling(cohort):
    data, shift = cohort(), 9  # noqa: F841 (the formula reads it)
    result = mixed.fit("y ~ np.log(x + shift) + site + center(age)", data, mean="spline")
    again = pickle.loads(pickle.dumps(result))
    pd.testing.assert_frame_equal(again.predict(data, data), result.predict(data, data))


def test_lme4s_notation_is_refused(cohort):
    with pytest.raises(InputError, match="slope="):
        mixed.fit("y ~ x + (1 | patient_id)", cohort())


def test_a_history_that_cannot_be_used_is_not_passed_over(cohort):
    data = cohort()
    result = mixed.fit("y ~ bs(x, df=4)", data)
    with pytest.warns(UserWarning, match="3 visits in history"):
        ours = result.predict(data[:1], data[:3].assign(x=np.nan))
    pd.testing.assert_frame_equal(ours, result.predict(data[:1].to_dict("list")))
    with pytest.raises(InputError, match="y has an infinite"):
        result.predict(data, data.assign(y=np.inf))
    with pytest.raises(InputError, match="x must be a column of numbers"):
        result.predict(data.assign(x="3"))


def test_a_rate_exists_at_the_ends_of_a_term_in_time(cohort):
    rates = mixed.fit("y ~ np.sqrt(years)", cohort()).curve(derivative=True)
    assert np.isfinite(rates).all(axis=None)


def test_a_slope_and_a_long_range_are_told_apart_in_a_large_cohort(cohort, monkeypatch):
    data = cohort(7, 900, slope=0.5, serial=2.0, span=20.0, wave=1)
    options = {"mean": "spline", "serial": True, "slope": True}
    ours = mixed.fit("y ~ x", data, **options)
    monkeypatch.setattr("adprog.mixed.covariance.STARTS", [(0.5, 0.0)])
    assert ours.log_likelihood > mixed.fit("y ~ x", data, **options).log_likelihood + 0.05
