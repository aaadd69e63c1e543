"""That 95% intervals cover a planted truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from adprog import mixed

COHORTS = 200
AGES = np.linspace(63, 87, 25)


@pytest.fixture(scope="module")
def covered(cohort):
    truths = {False: 0.5 * AGES + 2 * np.sin(AGES / 3), True: 0.5 + 2 / 3 * np.cos(AGES / 3)}
    found = []
    for seed in range(COHORTS):
        data = cohort(seed, people=900, serial=1.5, wave=2)
        training, new = data.query("patient_id < 800"), data.query("patient_id >= 800")
        result = mixed.fit("y ~ x", training, time="age", mean="spline", serial=True)
        shares = {"coefficient": inside(result.summary().loc[["x"]], 1).mean()}
        for derivative, truth in truths.items():
            curve = result.curve(AGES, pd.DataFrame({"x": [0]}), derivative)
            name = "rate" if derivative else "curve"
            shares[name] = inside(curve, truth).mean()
            shares[f"whole {name}"] = inside(curve, truth, "simultaneous_").all()
        shares["population"] = inside(result.predict(new), new["y"]).mean()
        for name, keep in {"future": "last", "past": "first"}.items():
            targets = new.drop_duplicates("patient_id", keep=keep)
            predicted = result.predict(targets, history=new.drop(targets.index))
            shares[name] = inside(predicted, targets["y"]).mean()
        found.append(shares)
    return pd.DataFrame(found).mean()


def inside(table, truth, kind=""):
    return (table[f"{kind}lower"] <= truth) & (truth <= table[f"{kind}upper"])


@pytest.mark.parametrize("name", ["population", "future", "past"])
def test_predictions(covered, name):
    assert covered[name] == pytest.approx(0.95, abs=0.006)


def test_a_coefficient(covered):
    low, high = stats.binom.interval(0.99, COHORTS, 0.95)
    assert low <= COHORTS * covered["coefficient"] <= high


@pytest.mark.parametrize("name", ["curve", "rate", "whole curve", "whole rate"])
def test_bands(covered, name):
    """They allow for the bias of smoothing on average, so for a smooth truth they can be wide."""
    assert stats.binom.ppf(0.005, COHORTS, 0.95) <= COHORTS * covered[name] < COHORTS
