"""Against cohorts whose best possible forecast is known, and against its rivals on real people."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import stats

from adprog import forecast
from adprog.forecast.distribution import Z
from adprog.forecast.histories import Histories, random_questions
from adprog.forecast.models.mixture import Mixture
from paquid_forecasts import scores


def walks(people, seed):
    """A random walk with a drift of -1, or of -3 in group b. A marker shows it without noise."""
    rng = np.random.default_rng(seed)
    years = np.sort(rng.uniform(0, 8, (people, 6)))
    gaps, is_b = np.diff(years, prepend=0), rng.random((people, 1)) < 0.5
    level = rng.normal(50, 8, (people, 1)) + rng.normal(-(1 + 2 * is_b) * gaps, gaps**0.5).cumsum(1)
    columns = {"years": years, "score": rng.normal(level, 2), "marker": 10 * level}
    columns |= {"patient_id": np.arange(people)[:, None], "group": np.where(is_b, "b", "a")}
    return pd.DataFrame({k: np.broadcast_to(v, years.shape).ravel() for k, v in columns.items()})


@pytest.fixture(scope="module")
def model():
    return forecast.fit(walks(400, 0), outcome="score", covariates=["marker", "group"])


@pytest.mark.parametrize(("given", "asked"), [(1, 4), (4, 1)], ids=["forward", "backward"])
def test_it_comes_near_the_true_conditional_distribution(model, given, asked):
    history, targets = (walks(2000, 1).groupby("patient_id").nth(n) for n in (given, asked))
    gap, truth = (
        targets["years"].to_numpy() - history["years"].to_numpy(),
        targets["score"].to_numpy(),
    )
    drift = np.where(history["group"] == "b", -3, -1)
    best = np.abs(history["marker"].to_numpy() / 10 + drift * gap - truth).mean()
    found = model.distribution(history, targets)
    lower, upper = found.interval()
    assert np.abs(found.quantile(0.5) - truth).mean() < 1.07 * best
    assert 0.93 < ((lower <= truth) & (truth <= upper)).mean() < 0.975
    without_marker = model.distribution(history.drop(columns="marker"), targets).interval()
    assert np.diff(without_marker, axis=0).mean() > 1.1 * (upper - lower).mean()


def test_one_wild_value_does_little_harm(model):
    spoilt = walks(400, 0)
    spoilt.loc[7, ["score", "marker"]] = 99_999
    other = forecast.fit(spoilt, outcome="score", covariates=["marker", "group"])
    history, targets = (walks(500, 1).groupby("patient_id").nth(n) for n in (1, 4))
    truth = targets["score"].to_numpy()
    clean, harmed = (
        each.distribution(history, targets).crps(truth).mean() for each in (model, other)
    )
    assert harmed < 1.05 * clean


def test_the_mixtures_likelihood_and_quantiles_are_scipys():
    weights, centres, widths = np.array([[0.6, 0.3, 0.1], [0.0, 1.5, -4.0], [0.3, 1.0, 2.0]])
    parts = (torch.tensor(each)[None, :, None] for each in (np.log(weights), centres, widths))
    mixture = Mixture(*parts)

    def cdf(x):
        return stats.logistic(centres, widths).cdf(np.reshape(x, (-1, 1))) @ weights

    ends = torch.tensor([[[-0.5]], [[0.5]]])
    assert mixture.log_chance(*ends).exp().item() == pytest.approx(cdf(0.5) - cdf(-0.5))
    assert stats.norm.ppf(cdf(mixture.quantiles().numpy())) == pytest.approx(Z, abs=0.05)


def test_a_training_question_never_shows_its_own_answer():
    owner = np.repeat(np.arange(50), 7)
    people = Histories(owner, np.tile(np.arange(7.0), 50), np.arange(350.0)[:, None])
    questions, whose = random_questions(people, 5000, np.random.default_rng(0))
    assert (questions.horizons() != 0).all()
    assert (questions.answers[:, 0] == 7 * whose + questions.times).all()
    seen = questions.histories
    assert (seen.values[seen.starts[questions.owner], 0] // 7 == whose).all()
    assert 0.2 < (questions.horizons() < 0).mean() < 0.5


def test_on_paquid_it_is_calibrated_and_no_worse_than_the_trees(paquid):
    ours, trees, last = (scores(paquid, name) for name in ("gnova_plus", "trees", "last_value"))
    assert (ours["visits"], ours["people"], round(last["MAE"], 2)) == (1293, 342, 2.67)
    assert ours["MAE"] <= trees["MAE"]
    assert 93 <= ours["coverage"] <= 97.5
    assert ours["interval score"] <= trees["interval score"]
