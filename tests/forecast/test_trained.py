"""Models with Table 3's settings, trained on a full-size cohort. Their numbers drift between
processors, so they are held to tolerances here and not to digits in nbval."""

from pathlib import Path

import pandas as pd
import pytest

from adprog.cohort.generator import simulate
from adprog.forecast.experiment import Experiment
from adprog.forecast.fits import fit
from adprog.forecast.grid import OUTCOMES, on_grid
from adprog.forecast.predict import predictors
from adprog.forecast.trainer import Schedule
from adprog.forecast.variants import PUBLISHED, Hyperparameters, Variant
from adprog.report.scores import with_scores

TABLE_3 = Path(__file__).parents[2] / "replication/published/gnova_table3.csv"


@pytest.fixture(scope="module", params=OUTCOMES)
def models(request):
    experiment = Experiment(on_grid(simulate(), 1)[0], request.param, spacing=1, seed=0)
    size = Hyperparameters.published(TABLE_3, request.param)
    members = [(PUBLISHED, 0), (Variant("lambda_one", lambda_=1.0), 0)]
    return [*predictors(experiment, fit(experiment, size, members, Schedule(15, 15))[0])]


@pytest.fixture(scope="module")
def forward(models):
    rows = pd.concat(rows for model in models for rows in model.table())
    wanted = "held_out and inputs == '0;1' and statics == 'attended' and 2 <= visit <= 7"
    return with_scores(rows.query(wanted))


def test_the_solver_is_within_a_hundredth_of_a_point(models):
    for error in (model.solver_error() for model in models):
        assert 0 < error["in_prediction"] < error["in_training"] < 0.01


def test_forecasts_are_far_better_than_a_constant(forward):
    constant = (forward["training_mean"] - forward["truth"]).abs().mean()
    assert (forward.groupby("variant")["error"].mean() < 0.8 * constant).all()


def test_lambda_sets_the_width_of_the_bands(forward):
    means = forward.groupby("variant")[["covered", "width"]].mean()
    assert 85 < means.loc["lambda_one", "covered"] < 99
    assert means.loc["published", "width"] > 1.3 * means.loc["lambda_one", "width"]
