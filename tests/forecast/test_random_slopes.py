import numpy as np
import pandas as pd
import pytest

from adprog.forecast.experiment import Experiment
from adprog.forecast.grid import BACKWARD, FORWARD
from adprog.forecast.random_slopes import predict_random_slopes
from adprog.report.scores import with_scores


def test_intervals_cover_planted_lines_in_both_directions():
    rng, visit = np.random.default_rng(0), np.arange(0, 7.5, 0.5)
    lines = rng.normal(25, 2, (600, 1)) + rng.normal(-1, 0.5, (600, 1)) * visit
    scores = pd.DataFrame(rng.normal(lines, 1), columns=visit)
    grid = scores.rename_axis(index="person", columns="visit").stack().reset_index(name="mmse")
    forward, backward = predict_random_slopes(Experiment(grid, "mmse", 1, 0), 0)
    for rows, inputs in ((forward, FORWARD), (backward, BACKWARD)):
        targets = with_scores(rows[~rows["visit"].isin(inputs)])
        assert targets["covered"].mean() == pytest.approx(95, abs=3)
        assert targets["error"].mean() < 0.8 * targets["last_value_error"].mean()
