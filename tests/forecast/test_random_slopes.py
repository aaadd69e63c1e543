import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from adprog.forecast.experiment import Experiment
from adprog.forecast.random_slopes import conditional, predict_random_slopes
from adprog.report.scores import with_scores


def test_conditioning_follows_the_bivariate_formula():
    given = np.array([[3, np.nan], [np.nan, np.nan]])
    centre, sd = conditional(np.array([1.0, 10]), np.array([[4, 3.0], [3, 9]]), given)
    assert_allclose(centre, [[3, 11.5], [1, 10]])
    assert_allclose(sd, [[0, 3 * 0.75**0.5], [2, 3]], atol=1e-7)


def test_intervals_cover_planted_lines_in_both_directions():
    rng, visit = np.random.default_rng(0), np.arange(0, 7.5, 0.5)
    lines = rng.normal(25, 2, (600, 1)) + rng.normal(-1, 0.5, (600, 1)) * visit
    scores = pd.DataFrame(rng.normal(lines, 1), columns=visit)
    grid = scores.rename_axis(index="person", columns="visit").stack().reset_index(name="mmse")
    forward, backward = predict_random_slopes(Experiment(grid, "mmse", 1, 0), 0)
    for rows in (forward, backward):
        targets = with_scores(rows[rows["sd"] > 0.01])
        assert targets["covered"].mean() == pytest.approx(95, abs=3)
        assert targets["error"].mean() < 0.8 * targets["last_value_error"].mean()
