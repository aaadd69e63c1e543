"""Everything against the textbook's formulas, with the whole covariance written out."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from adprog import mixed

KNOTS = np.array([68.0, 74, 80])
FULL = {"time": "age", "mean": "spline", "knots": KNOTS, "serial": True, "slope": True}
FULL |= {"patient_spline": True}


def fixed(rows):
    return np.column_stack([np.vander(rows["age"], 4, increasing=True), rows["x"]])


def spline(rows):
    return np.maximum(rows[["age"]].to_numpy() - KNOTS, 0) ** 3


def covariance(first, second, v):
    """Without the noise."""
    s, t = first[["age"]].to_numpy(), second["age"].to_numpy()
    shapes = spline(first) @ spline(second).T
    own = v["intercept"] + v["intercept_slope"] * (s + t) + v["slope"] * s * t
    own += v["serial"] * np.exp(-np.abs(s - t) / v["range"]) + v["patient_spline"] * shapes
    same = first[["patient_id"]].to_numpy() == second["patient_id"].to_numpy()
    return same * own + v["spline"] * shapes


def generalised_least_squares(data, v):
    total = covariance(data, data, v) + v["noise"] * np.eye(len(data))
    errors = np.linalg.inv(fixed(data).T @ np.linalg.solve(total, fixed(data)))
    return total, errors, errors @ fixed(data).T @ np.linalg.solve(total, data["y"])


def log_likelihood(data, v, reml=False):
    total, errors, estimates = generalised_least_squares(data, v)
    root = stats.Covariance.from_cholesky(np.linalg.cholesky(total))
    found = stats.multivariate_normal(fixed(data) @ estimates, root).logpdf(data["y"])
    return found + reml * np.linalg.slogdet(2 * np.pi * errors)[1] / 2


@pytest.fixture(scope="module")
def data(cohort):
    rows = cohort(3, people=60, serial=2, wave=4)
    rng = np.random.default_rng(0)
    effects = rng.normal(0, [0.3, 0.002], (60, 2))[rows["patient_id"]].T
    return rows.assign(
        y=rows["y"] + effects[0] * (rows["age"] - 75) + effects[1] * spline(rows)[:, 0]
    )


@pytest.fixture(scope="module")
def result(data):
    return mixed.fit("y ~ x", data, **FULL)


@pytest.mark.parametrize("reml", [False, True])
def test_the_likelihood_is_the_densitys_and_no_neighbour_is_higher(data, reml):
    result = mixed.fit("y ~ x", data, **FULL, reml=reml)
    found = result.variance_components
    assert (found.drop("intercept_slope") > 0).all()
    assert result.log_likelihood == pytest.approx(log_likelihood(data, found, reml), abs=1e-4)
    for name in ("noise", "serial", "range", "patient_spline", "spline"):
        for factor in (0.95, 1.05):
            moved = {**found, name: factor * found[name]}
            assert log_likelihood(data, moved, reml) < result.log_likelihood


def test_coefficients_and_their_errors(data, result):
    _, errors, estimates = generalised_least_squares(data, result.variance_components)
    assert_allclose(result.summary()["estimate"], estimates, rtol=1e-4)
    assert_allclose(result.summary()["se"], np.sqrt(errors.diagonal()), rtol=1e-4)
    assert result.n_parameters == 5 + 8
    assert result.bic - result.aic == pytest.approx(13 * (np.log(len(data)) - 2))


def test_effective_df_is_the_trace_of_the_smoother(data, result):
    v = result.variance_components
    own = covariance(data, data, {**v, "spline": 0}) + v["noise"] * np.eye(len(data))
    columns = np.hstack([fixed(data), spline(data)])
    gram = columns.T @ np.linalg.solve(own, columns)
    penalty = np.diag([0] * 5 + [1 / v["spline"]] * 3)
    assert result.effective_df == pytest.approx(
        np.trace(np.linalg.solve(gram + penalty, gram)), 1e-4
    )


def kriging(data, new, v):
    total, errors, estimates = generalised_least_squares(data, v)
    shared = covariance(data, new, v)
    gain = np.linalg.solve(total, shared)
    mean = fixed(new) @ estimates + gain.T @ (data["y"] - fixed(data) @ estimates)
    left = fixed(new) - gain.T @ fixed(data)
    return mean, (covariance(new, new, v) - shared.T @ gain + left @ errors @ left.T).diagonal()


def test_predictions_before_between_and_after_a_patients_visits(data, result):
    v = result.variance_components
    new = data.sample(40, random_state=0).assign(age=pd.col("age") + np.linspace(-3, 3, 40))
    new = pd.concat([new, new.head(3).assign(patient_id=-1)])
    mean, variance = kriging(data, new, v)
    found = result.predict(new, history=data.sample(frac=1, random_state=1), level=0.9)
    assert found.index.equals(new.index)
    assert_allclose(found["mean"], mean, rtol=1e-5)
    assert_allclose(found["sd"] ** 2, variance + v["noise"], rtol=1e-3)
    assert_allclose(found["upper"] - found["mean"], 1.644854 * found["sd"], rtol=1e-5)
    assert_allclose(result.predict(new.tail(3), level=0.9), found.tail(3))


def test_the_curve_is_a_strangers_mean_and_the_derivative_is_its_slope(data, result):
    ages = np.linspace(62, 88, 261)
    strangers = pd.DataFrame({"patient_id": -1, "age": ages, "x": data["x"].mean()})
    curve, rate = result.curve(ages), result.curve(ages, derivative=True)
    assert_allclose(
        curve["estimate"], kriging(data, strangers, result.variance_components)[0], 1e-5
    )
    assert_allclose(rate["estimate"], np.gradient(curve["estimate"], ages, edge_order=2), atol=2e-3)


def test_the_spline_profile(data, result):
    others = [0, 0.1 * result.variance_components["spline"], 1e-2]
    expected = [log_likelihood(data, {**result.variance_components, "spline": v}) for v in others]
    assert_allclose(result.spline_profile(others), expected, atol=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_another_optimiser_finds_nothing_higher(cohort, seed):
    rng = np.random.default_rng(seed)
    sizes = {name: rng.choice([0, 2]) for name in ("intercept", "serial", "wave")}
    data = cohort(seed, people=20, **sizes)
    none = {"slope": 0, "intercept_slope": 0, "patient_spline": 0}

    def misfit(logs):
        names = ["noise", "intercept", "serial", "range", "spline"]
        return -log_likelihood(data, none | dict(zip(names, np.exp(logs), strict=True)))

    theirs = optimize.minimize(misfit, [0, 0, 0, 0, -8], bounds=[(-12, 4)] * 5, tol=1e-6)
    ours = mixed.fit("y ~ x", data, time="age", mean="spline", knots=KNOTS, serial=True)
    assert ours.log_likelihood > -theirs.fun - 1e-3
